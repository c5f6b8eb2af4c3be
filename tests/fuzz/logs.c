/* Runs a log on whatever a fuzzer has come up with, and checks what it wrote. */
#include <json-c/json.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/wants.h"
#include "base/text.h"
#include "fuzz/fuzz.h"

static void require_printable(const char *text)
{
	char *copy = strdup(text);

	text_make_printable(copy);
	REQUIRE(strcmp(copy, text) == 0);
	free(copy);
}

void fuzz_check_error(const struct pcmtop_error *error)
{
	REQUIRE(error->cause[0]);
	require_printable(error->cause);
	require_printable(error->remedy);
}

struct options fuzz_options(uint8_t choice)
{
	return (struct options){
		.csv = choice % 4 == 0,
		.json = choice % 4 == 1,
		.text = choice % 4 > 1,
		.choices.memory = choice & 4,
		.choices.all = choice & 8,
		.choices.tasks = choice & 16,
		.choices.hide_cpus = choice & 32,
		.choices.by = choice & 128 ? "l3" : NULL,
		.silent = true,
	};
}

bool fuzz_open_log(struct session *session)
{
	int log = memfd_create("log", 0);

	REQUIRE(dup2(log, STDOUT_FILENO) == STDOUT_FILENO && close(log) == 0);
	if (session_prepare(session, &session->error) || wants_check(session, &session->error) ||
	    session_open_outputs(session, &session->error))
		fuzz_check_error(&session->error);
	return session->n_outputs;
}

/* json-c lets NaN and Infinity pass, but not as printf spells them. */
static void check_json(const char *line)
{
	struct json_tokener *tokener = json_tokener_new();
	struct json_object *object;

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	object = json_tokener_parse_ex(tokener, line, -1);
	REQUIRE(json_object_is_type(object, json_type_object));
	json_object_put(object);
	json_tokener_free(tokener);
}

/* Returns the number of cells. */
static int check_csv(char *row, bool is_heading)
{
	int cells = 0;

	for (char *cell; (cell = strsep(&row, ",")); cells++) {
		char *end;
		double value = strtod(cell, &end);

		REQUIRE(!strchr(cell, '"') && cell[0] != '=' && cell[0] != '@' && cell[0] != '+');
		REQUIRE(is_heading || *end || isfinite(value));
	}
	return cells;
}

static void check_log(const struct options *options)
{
	size_t length = (size_t)lseek(STDOUT_FILENO, 0, SEEK_END);
	char *log = calloc(length + 1, 1), *rest = log;
	int width = 0;

	REQUIRE(pread(STDOUT_FILENO, log, length, 0) == (ssize_t)length && strlen(log) == length);
	REQUIRE(!length || log[length - 1] == '\n');
	for (int number = 0; *rest; number++) {
		char *line = strsep(&rest, "\n");

		require_printable(line);
		if (options->json)
			check_json(line);
		if (options->csv) {
			int cells = check_csv(line, number < 2);

			REQUIRE(!number || cells == width);
			width = cells;
		}
	}
	free(log);
}

void fuzz_finish(struct session *session)
{
	if (session->n_outputs) {
		REQUIRE(session->outputs[0]->close(session->outputs[0], &session->error) == 0);
		check_log(session->options);
	}
	session_free_sheet(session);
}
