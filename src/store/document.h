/*
 * A JSON document that one piece of code both writes and reads, so that the two cannot differ.
 * Each node_ call moves one value between a variable and its place in the document, and checks what it reads.
 * After the first fault the calls do nothing, and lists are empty.
 */
#ifndef PCMTOP_STORE_DOCUMENT_H
#define PCMTOP_STORE_DOCUMENT_H

#include "base/buffer.h"

struct json_object;

struct document {
	bool reading, failed;
	struct pcmtop_error *error;
	struct json_object *root;
};

/* An object or a list, and one place in it. */
struct node {
	struct document *document;
	struct json_object *holder;
	const char *key; /* in a list, the list's own */
	int index; /* -1 in an object */
};

/* The stable names of an enum's values, or of a set's bits. */
struct names {
	const char *const *words;
	int count;
};

#define NAMES(words) ((struct names){ words, (int)(sizeof(words) / sizeof((words)[0])) })

/* Each returns the top object. `text` need not end in a NUL. */
struct node document_start(struct document *document, struct pcmtop_error *error);
struct node document_parse(struct document *document, const char *text, size_t length,
			   struct pcmtop_error *error);

/* Frees it; if it was being written, appends it to `out` first. Returns -1 if anything has failed. */
int document_finish(struct document *document, struct buffer *out);

/* The error is "'KEY' " and the complaint. */
void node_refuse(struct node node, const char *complaint, ...) PRINTF_LIKE(2);

static inline struct node node_at(struct node object, const char *key)
{
	return (struct node){ object.document, object.holder, key, -1 };
}

static inline struct node node_item(struct node list, int index)
{
	return (struct node){ list.document, list.holder, list.key, index };
}

/* For a member that may be left out: `present` when writing, and whether it is there when reading. */
bool node_has(struct node node, bool present);

struct node node_object(struct node node);
struct node node_list(struct node node, int *count, int least, int most);

/* A list that, when reading, also allocates its zeroed array. */
#define NODE_ARRAY(node, array, count, most) node_array(node, &(array), &(count), sizeof *(array), most)
struct node node_array(struct node node, void *array_address, int *count, size_t element_size, int most);

void node_bool(struct node node, bool *value);
void node_int(struct node node, int *value, int least, int most);
void node_hex(struct node node, uint64_t *value);

/* 0, or of a size from `least` to `most`. Only if `is_signed` may it be negative. */
void node_real(struct node node, double *value, double least, double most, bool is_signed);

/* Both leave it printable. A label can also stand unquoted in a CSV. */
#define NODE_TEXT(node, array) node_text(node, array, sizeof(array))
void node_text(struct node node, char *text, size_t size);
void node_label(struct node node, char *text, size_t size);

/* These return the value. A name that is not known becomes `otherwise`, or is refused if that is -1. */
int node_choice(struct node node, int value, struct names names, int otherwise);
unsigned node_set(struct node node, unsigned bits, struct names names);

#endif
