/* How a recording starts. Every output looks for it, so that none overwrites one. */
#ifndef PCMTOP_BASE_MAGIC_H
#define PCMTOP_BASE_MAGIC_H

#define FORMAT_MAGIC "\211PCMTOP\n"
#define FORMAT_MAGIC_SIZE 8

#endif
