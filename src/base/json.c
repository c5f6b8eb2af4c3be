#include "base/json.h"

#include <string.h>

void json_string(struct buffer *out, const char *text)
{
	char *start = buffer_room(out, 2 * strlen(text) + 2);
	char *end = start;

	if (!start)
		return;
	*end++ = '"';
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			*end++ = '\\';
		*end++ = *text;
	}
	*end++ = '"';
	out->length += (size_t)(end - start);
}

void json_separate(struct buffer *out)
{
	if (out->length && out->bytes[out->length - 1] != '{' && out->bytes[out->length - 1] != '[')
		buffer_char(out, ',');
}

HOT void json_key(struct buffer *out, const char *key)
{
	json_separate(out);
	json_string(out, key);
	buffer_char(out, ':');
}
