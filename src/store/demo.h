/* The bundled recording. The build makes these from demo.pcmtop, which tests/demo/make-demo records. */
#ifndef PCMTOP_STORE_DEMO_H
#define PCMTOP_STORE_DEMO_H

#include <stddef.h>

extern const unsigned char demo_bytes[];
extern const size_t demo_size;

#endif
