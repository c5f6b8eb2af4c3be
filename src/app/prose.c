#include "app/prose.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

#define WIDTH 80

void prose_print(int indent, const char *lead, const char *format, ...)
{
	char text[4096], *rest = text;
	int column = printf("%-*s", indent - 1, lead);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	text_make_printable(text);
	while (rest) {
		const char *word = strsep(&rest, " ");

		if (column >= indent && column + 1 + (int)strlen(word) > WIDTH)
			column = printf("\n%*s", indent - 1, "") - 1;
		column += printf(" %s", word);
	}
	putchar('\n');
}
