/* Small sysfs and procfs files, on any host. */
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/host.h"

/* Every other id of ID_LIMIT, each with four digits and a comma. */
#define LONGEST_LIST (ID_LIMIT / 2 * 5 + 2)

__attribute__((format(printf, 2, 0))) static int open_formatted(struct host *host, const char *format,
								va_list arguments)
{
	char path[PATH_MAX];

	if (vsnprintf(path, sizeof path, format, arguments) >= (int)sizeof path)
		return -ENAMETOOLONG;
	return host->open_file(host, path);
}

ssize_t host_reread_text(struct host *host, int handle, char *text, size_t size)
{
	ssize_t length = handle < 0 ? handle : host->read_file(host, handle, text, size - 1);

	if (length > 0 && text[length - 1] == '\n')
		length--;
	text[length > 0 ? length : 0] = '\0';
	return length;
}

bool host_reread_list(struct host *host, int handle, struct idlist *list)
{
	char text[LONGEST_LIST];

	memset(list, 0, sizeof *list);
	return host_reread_text(host, handle, text, sizeof text) >= 0 && idlist_parse(list, text);
}

ssize_t host_read_text(struct host *host, char *text, size_t size, const char *path, ...)
{
	va_list arguments;
	ssize_t length;
	int handle;

	va_start(arguments, path);
	handle = open_formatted(host, path, arguments);
	va_end(arguments);
	length = host_reread_text(host, handle, text, size);
	host->close(host, handle);
	return length;
}

long host_read_number(struct host *host, long otherwise, const char *path, ...)
{
	va_list arguments;
	char text[32], *end;
	long value;
	int handle;

	va_start(arguments, path);
	handle = open_formatted(host, path, arguments);
	va_end(arguments);
	host_reread_text(host, handle, text, sizeof text);
	host->close(host, handle);
	value = strtol(text, &end, 0);
	return end == text ? otherwise : value;
}

bool host_read_list(struct host *host, struct idlist *list, const char *path, ...)
{
	va_list arguments;
	bool found;
	int handle;

	va_start(arguments, path);
	handle = open_formatted(host, path, arguments);
	va_end(arguments);
	found = host_reread_list(host, handle, list);
	host->close(host, handle);
	return found;
}
