#include "base/text.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

bool text_copy(char *to, size_t size, const char *from)
{
	size_t length = strnlen(from, size - 1);

	memcpy(to, from, length);
	to[length] = '\0';
	return from[length] == '\0';
}

static bool is_printable(uint32_t code)
{
	bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
	bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
	bool surrogate = code >= 0xd800 && code <= 0xdfff;

	return !control && !reorders && !surrogate && code <= 0x10ffff;
}

/* mbrtowc would depend on the locale, which machine output must not. Returns 0 for a byte to replace. */
static int printable_length(const unsigned char *text)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	int length = __builtin_clz(~((unsigned)text[0] << 24));
	uint32_t code = text[0] & (0x7fU >> length);

	if (length == 0)
		return is_printable(code);
	if (length == 1 || length > 4)
		return 0;
	for (int i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3fU);
	}
	return code >= least[length] && is_printable(code) ? length : 0;
}

void text_make_printable(char *text)
{
	while (*text) {
		int length = printable_length((const unsigned char *)text);

		if (length)
			text += length;
		else
			*text++ = '?';
	}
}

char *text_trim(char *text)
{
	size_t length;

	text += strspn(text, SPACES);
	for (length = strlen(text); length > 0; length--) {
		if (!strchr(SPACES, text[length - 1]))
			break;
		text[length - 1] = '\0';
	}
	return text;
}

bool text_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_to_unsigned(const char *text, uint64_t *value)
{
	char *end;

	if (*text < '0' || *text > '9')
		return false;
	errno = 0;
	*value = strtoull(text, &end, text[1] == 'x' || text[1] == 'X' ? 16 : 10);
	return !errno && !*end;
}

double text_to_double(const char *text, char **end)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	double value = strtod_l(text, end, plain);

	freelocale(plain);
	return value;
}
