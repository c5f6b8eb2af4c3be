#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

int error_set(struct pcmtop_error *error, int code, const char *cause, ...)
{
	va_list arguments;

	va_start(arguments, cause);
	vsnprintf(error->cause, sizeof error->cause, cause, arguments);
	va_end(arguments);
	text_make_printable(error->cause);
	error->code = code;
	error->remedy[0] = '\0';
	return -1;
}

int error_remedy(struct pcmtop_error *error, const char *remedy, ...)
{
	va_list arguments;

	va_start(arguments, remedy);
	vsnprintf(error->remedy, sizeof error->remedy, remedy, arguments);
	va_end(arguments);
	text_make_printable(error->remedy);
	return -1;
}

int error_no_memory(struct pcmtop_error *error)
{
	return error_set(error, ENOMEM, "out of memory");
}
