/* Recordings of format version 1 are brought up to date as they are read, so nothing else knows of that
 * version. */
#ifndef PCMTOP_STORE_VERSION1_H
#define PCMTOP_STORE_VERSION1_H

#include "model/task_table.h"
#include "store/document.h"

/* Rewrites a parsed header. What is malformed is left for the reader of today's headers to refuse. */
void version1_upgrade_header(struct node top);

void version1_upgrade_task_row(struct task_row *row);

#endif
