#include "io/outlets.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "io/stream.h"

static __attribute__((format(printf, 2, 0))) void say(const struct outlets *outlets, const char *format,
						      va_list arguments)
{
	char note[2048], line[sizeof note + sizeof "pcmtop: \n"];

	if (outlets->screen_is_up)
		return;
	vsnprintf(note, sizeof note, format, arguments);
	text_make_printable(note);
	snprintf(line, sizeof line, "pcmtop: %s\n", note);
	if (outlets->notes)
		stream_put(outlets->notes, line, strlen(line), false);
	else
		fputs(line, stderr);
}

void outlets_note(const struct outlets *outlets, const char *format, ...)
{
	va_list arguments;

	if (outlets->silent)
		return;
	va_start(arguments, format);
	say(outlets, format, arguments);
	va_end(arguments);
}

void outlets_warn(const struct outlets *outlets, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(outlets, format, arguments);
	va_end(arguments);
}

int outlets_claim_file(struct outlets *outlets, const struct stat *file, const char *name,
		       struct pcmtop_error *error)
{
	if (!S_ISREG(file->st_mode) && !S_ISFIFO(file->st_mode))
		return 0;
	for (int i = 0; i < outlets->n_files; i++)
		if (outlets->files[i].st_dev == file->st_dev && outlets->files[i].st_ino == file->st_ino)
			return error_set(error, ERROR_USAGE,
					 "%s is given for two purposes; each needs a file of its own", name);
	if (outlets->n_files < ARRAY_SIZE(outlets->files))
		outlets->files[outlets->n_files++] = *file;
	return 0;
}
