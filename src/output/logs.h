/* The outputs that write lines. The selection and the outlets must outlive them. */
#ifndef PCMTOP_OUTPUT_LOGS_H
#define PCMTOP_OUTPUT_LOGS_H

#include "io/outlets.h"
#include "present/output.h"

/* A NULL path is stdout. Returns NULL with an error. */
typedef struct output *log_opener(const struct selection *selection, struct outlets *outlets,
				  const char *path, struct pcmtop_error *error);

log_opener text_open, csv_open, json_open;

/* Raises the wants for the columns that pcm, or pcm-memory, has on such a machine, and for ours. */
void csv_want(struct request *request, const struct machine *machine, bool memory);

#endif
