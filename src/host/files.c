/* Small sysfs and procfs files, on any host. */
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "host/host.h"

/* Every other id of ID_LIMIT, each with four digits and a comma. */
#define LONGEST_LIST (ID_LIMIT / 2 * 5 + 2)

/* The topology and the PMUs' descriptions. Firmware answers for acpi_cppc, and some never does. */
static bool is_essential(const char *path)
{
	return (text_starts_with(path, "/sys/devices/system/") && !strstr(path, "/acpi_cppc/")) ||
	       text_starts_with(path, "/sys/bus/event_source/");
}

long host_note(struct host *host, long result, const char *path)
{
	int code = (int)-result;
	bool shortage = code == EMFILE || code == ENFILE || code == ENOMEM;
	bool absent = code == ENOENT || code == ENOTDIR || code == EISDIR || code == ENAMETOOLONG;

	if (result >= 0 || host->failure.code || absent || !(shortage || is_essential(path)))
		return result;
	error_set(&host->failure, code, "cannot read %s: %s", path, strerror(code));
	if (code == EMFILE)
		error_remedy(&host->failure, "raise the limit (ulimit -n)");
	return result;
}

int host_check(struct host *host, struct pcmtop_error *error)
{
	if (!host->failure.code)
		return 0;
	*error = host->failure;
	host->failure.code = 0;
	return -1;
}

static ssize_t end_text(char *text, ssize_t length)
{
	if (length > 0 && text[length - 1] == '\n')
		length--;
	text[length > 0 ? length : 0] = '\0';
	return length;
}

ssize_t host_reread_text(struct host *host, int handle, char *text, size_t size)
{
	return end_text(text, handle < 0 ? handle : host->read_file(host, handle, text, size - 1));
}

bool host_reread_list(struct host *host, int handle, struct idlist *list)
{
	char text[LONGEST_LIST];

	memset(list, 0, sizeof *list);
	return host_reread_text(host, handle, text, sizeof text) >= 0 && idlist_parse(list, text);
}

__attribute__((format(printf, 4, 0))) static ssize_t
read_formatted(struct host *host, char *text, size_t size, const char *format, va_list arguments)
{
	char path[PATH_MAX];
	bool fits = vsnprintf(path, sizeof path, format, arguments) < (int)sizeof path;
	int handle = fits ? host->open_file(host, path) : -ENAMETOOLONG;
	ssize_t length = handle < 0 ? handle : host->read_file(host, handle, text, size - 1);

	host->close(host, handle);
	/* Even an empty list has its newline. */
	host_note(host, length ? length : -ENODATA, path);
	return end_text(text, length);
}

ssize_t host_read_text(struct host *host, char *text, size_t size, const char *path, ...)
{
	va_list arguments;
	ssize_t length;

	va_start(arguments, path);
	length = read_formatted(host, text, size, path, arguments);
	va_end(arguments);
	return length;
}

long host_read_number(struct host *host, long otherwise, const char *path, ...)
{
	va_list arguments;
	char text[32], *end;
	long value;

	va_start(arguments, path);
	read_formatted(host, text, sizeof text, path, arguments);
	va_end(arguments);
	value = strtol(text, &end, 0);
	return end == text ? otherwise : value;
}

bool host_read_list(struct host *host, struct idlist *list, const char *path, ...)
{
	char text[LONGEST_LIST];
	va_list arguments;
	ssize_t length;

	va_start(arguments, path);
	length = read_formatted(host, text, sizeof text, path, arguments);
	va_end(arguments);
	memset(list, 0, sizeof *list);
	return length >= 0 && idlist_parse(list, text);
}
