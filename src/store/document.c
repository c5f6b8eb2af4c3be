#include "store/document.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <json-c/json.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* json-c takes up to a kilobyte for a container of two characters, so they are counted before it runs. */
#define CONTAINER_LIMIT 65536
#define VALUE_LIMIT 1500000
#define TEXT_SIZE 1024
#define NAME_SIZE 64

static void run_out(struct document *document)
{
	if (!document->failed)
		error_no_memory(document->error);
	document->failed = true;
}

void node_refuse(struct node node, const char *complaint, ...)
{
	va_list arguments;
	char text[256];

	if (node.document->failed)
		return;
	va_start(arguments, complaint);
	vsnprintf(text, sizeof text, complaint, arguments);
	va_end(arguments);
	error_set(node.document->error, EBADMSG, "'%s' %s", node.key, text);
	node.document->failed = true;
}

struct node document_start(struct document *document, struct pcmtop_error *error)
{
	*document = (struct document){ .error = error, .root = json_object_new_object() };
	if (!document->root)
		run_out(document);
	return (struct node){ document, document->root, "header", -1 };
}

static bool is_too_large(const char *text, size_t length)
{
	size_t containers = 0, values = 0;

	for (size_t i = 0; i < length; i++) {
		containers += text[i] == '{' || text[i] == '[';
		values += text[i] == ',';
	}
	return containers > CONTAINER_LIMIT || values > VALUE_LIMIT;
}

struct node document_parse(struct document *document, const char *text, size_t length,
			   struct pcmtop_error *error)
{
	struct node top = { document, NULL, "header", -1 };
	struct json_tokener *tokener = json_tokener_new();

	*document = (struct document){ .reading = true, .error = error };
	if (!tokener) {
		run_out(document);
		return top;
	}
	if (is_too_large(text, length))
		node_refuse(top, "has more than %d objects and lists, or %d values", CONTAINER_LIMIT,
			    VALUE_LIMIT);
	else
		top.holder = document->root = json_tokener_parse_ex(tokener, text, (int)length);
	json_tokener_free(tokener);
	if (!json_object_is_type(document->root, json_type_object))
		node_refuse(top, "is not a JSON object");
	return top;
}

int document_finish(struct document *document, struct buffer *out)
{
	if (!document->reading && !document->failed) {
		const char *text = json_object_to_json_string_ext(
			document->root, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);

		if (text)
			buffer_text(out, text);
		if (!text || out->failed)
			run_out(document);
	}
	json_object_put(document->root);
	return document->failed ? -1 : 0;
}

/* Takes the value over. NULL if it could not be added. */
static struct json_object *put(struct node node, struct json_object *value)
{
	if (value && !node.document->failed &&
	    (node.index < 0 ? json_object_object_add(node.holder, node.key, value) :
			      json_object_array_add(node.holder, value)) == 0)
		return value;
	json_object_put(value);
	run_out(node.document);
	return NULL;
}

static struct json_object *find(struct node node)
{
	if (node.document->failed)
		return NULL;
	return node.index < 0 ? json_object_object_get(node.holder, node.key) :
				json_object_array_get_idx(node.holder, (size_t)node.index);
}

static struct json_object *get(struct node node, enum json_type type)
{
	struct json_object *value = find(node);

	if (json_object_is_type(value, type) ||
	    (type == json_type_double && json_object_is_type(value, json_type_int)))
		return value;
	node_refuse(node, "is missing, or is no %s", json_type_to_name(type));
	return NULL;
}

bool node_has(struct node node, bool present)
{
	return node.document->reading ? find(node) != NULL : present;
}

struct node node_object(struct node node)
{
	node.holder =
		node.document->reading ? get(node, json_type_object) : put(node, json_object_new_object());
	node.index = -1;
	return node;
}

struct node node_list(struct node node, int *count, int least, int most)
{
	size_t length;

	if (!node.document->reading) {
		node.holder = put(node, json_object_new_array());
		return node;
	}
	node.holder = get(node, json_type_array);
	length = node.holder ? json_object_array_length(node.holder) : 0;
	if (length < (size_t)least || length > (size_t)most)
		node_refuse(node, "has %zu entries, not from %d to %d", length, least, most);
	*count = node.document->failed ? 0 : (int)length;
	return node;
}

struct node node_array(struct node node, void *array_address, int *count, size_t element_size, int most)
{
	struct node list = node_list(node, count, 0, most);
	void *array;

	if (!node.document->reading)
		return list;
	array = calloc((size_t)*count + 1, element_size);
	memcpy(array_address, &array, sizeof array);
	if (!array) {
		run_out(node.document);
		*count = 0;
	}
	return list;
}

void node_bool(struct node node, bool *value)
{
	if (node.document->reading)
		*value = json_object_get_boolean(get(node, json_type_boolean));
	else
		put(node, json_object_new_boolean(*value));
}

void node_int(struct node node, int *value, int least, int most)
{
	int64_t number;

	if (!node.document->reading) {
		put(node, json_object_new_int(*value));
		return;
	}
	number = json_object_get_int64(get(node, json_type_int));
	if (number < least || number > most)
		node_refuse(node, "is %" PRId64 ", not from %d to %d", number, least, most);
	*value = node.document->failed ? 0 : (int)number;
}

void node_hex(struct node node, uint64_t *value)
{
	char text[NAME_SIZE];

	snprintf(text, sizeof text, "0x%" PRIx64, *value);
	NODE_TEXT(node, text);
	if (node.document->reading && !text_to_unsigned(text, value))
		node_refuse(node, "is no number");
}

void node_real(struct node node, double *value, double least, double most, bool is_signed)
{
	double size;

	if (!node.document->reading) {
		put(node, json_object_new_double(*value));
		return;
	}
	*value = json_object_get_double(get(node, json_type_double));
	size = is_signed ? fabs(*value) : *value;
	if (size != 0 && !(size >= least && size <= most))
		node_refuse(node, "is %g, not 0 or from %g to %g", *value, least, most);
}

void node_text(struct node node, char *text, size_t size)
{
	struct json_object *value;
	char copy[TEXT_SIZE];

	if (!node.document->reading) {
		TEXT_COPY(copy, text);
		text_make_printable(copy);
		put(node, json_object_new_string(copy));
		return;
	}
	value = get(node, json_type_string);
	if (!text_copy(text, size, value ? json_object_get_string(value) : ""))
		node_refuse(node, "is longer than %zu bytes", size - 1);
	text_make_printable(text);
}

void node_label(struct node node, char *text, size_t size)
{
	node_text(node, text, size);
	for (const unsigned char *at = (unsigned char *)text; *at; at++)
		if (*at > 0x7f || !(isalnum(*at) || (at > (unsigned char *)text && strchr(" -_.:", *at))))
			node_refuse(node, "is no plain label");
}

int node_choice(struct node node, int value, struct names names, int otherwise)
{
	char word[NAME_SIZE] = "";

	if (!node.document->reading && value < names.count && names.words[value])
		TEXT_COPY(word, names.words[value]);
	NODE_TEXT(node, word);
	for (int i = 0; i < names.count; i++)
		if (names.words[i] && strcmp(names.words[i], word) == 0)
			return i;
	/* When writing, a value has been added to its enum and not to its names. */
	if (otherwise < 0 || !node.document->reading)
		node_refuse(node, "is '%s', which this release does not know", word);
	return otherwise < 0 ? 0 : otherwise;
}

unsigned node_set(struct node node, unsigned bits, struct names names)
{
	int count = __builtin_popcount(bits);
	struct node list = node_list(node, &count, 0, names.count);
	unsigned found = 0;

	for (int i = 0; i < count; i++, bits &= bits - 1)
		found |= 1U << node_choice(node_item(list, i), bits ? __builtin_ctz(bits) : 0, names, -1);
	return found;
}
