#include "discover/sysfs_pmu.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static const char *const config_names[CONFIG_WORDS] = { "config", "config1", "config2" };

bool pmu_exists(const struct machine *machine, const char *name)
{
	for (int i = 0; i < machine->n_pmus; i++)
		if (strcmp(machine->pmus[i].name, name) == 0)
			return true;
	return false;
}

bool pmu_is_core(const struct machine *machine, const char *pmu)
{
	for (int kind = 0; kind < machine->count[SCOPE_KIND]; kind++)
		if (strcmp(machine->kinds[kind].pmu, pmu) == 0)
			return true;
	return false;
}

long pmu_box_number(const char *name, const char *family)
{
	const char *suffix;
	uint64_t number;

	if (!text_starts_with(name, family))
		return -1;
	suffix = name + strlen(family);
	if (!*suffix)
		return 0;
	return *suffix == '_' && text_to_unsigned(suffix + 1, &number) && number < ID_LIMIT ? (long)number :
											      -1;
}

const char *pmu_family(const struct machine *machine, int index, char family[PMU_NAME_SIZE])
{
	char *suffix;
	uint64_t number;

	text_copy(family, PMU_NAME_SIZE, machine->pmus[index].name);
	/* Arm numbers its core PMUs too, but each is a family of its own. */
	if (pmu_is_core(machine, family))
		return family;
	suffix = strrchr(family, '_');
	if (suffix && text_to_unsigned(suffix + 1, &number))
		*suffix = '\0';
	return family;
}

static int config_word(const char *name, size_t length)
{
	for (int word = 0; word < CONFIG_WORDS; word++)
		if (strlen(config_names[word]) == length && strncmp(name, config_names[word], length) == 0)
			return word;
	return -1;
}

int pmu_place_bits(const char *format, uint64_t value, uint64_t config[CONFIG_WORDS])
{
	size_t name_length = strcspn(format, ":");
	int word = config_word(format, name_length);
	struct idlist bits = { 0 };

	if (word < 0 || !format[name_length] || !idlist_parse(&bits, format + name_length + 1) ||
	    idlist_next(&bits, 64) >= 0)
		return -EINVAL;
	FOR_EACH_ID(bit, &bits) {
		config[word] = (config[word] & ~(1ULL << bit)) | (value & 1) << bit;
		value >>= 1;
	}
	return value ? -ERANGE : 0;
}

static int encode_term(struct host *host, const char *pmu, const char *name, const char *number,
		       struct encoding *encoding, struct pcmtop_error *error)
{
	int word = config_word(name, strlen(name)), result;
	char format[TERMS_SIZE];
	uint64_t value = 1;

	if (number && !text_to_unsigned(number, &value))
		return error_set(error, EINVAL, "the value '%s' of %s is not a decimal or 0x number", number,
				 name);
	if (word >= 0) {
		encoding->config[word] = value;
		return 0;
	}
	if (strchr(name, '/') ||
	    host_read_text(host, format, sizeof format, PMU_FOLDER "/%s/format/%s", pmu, name) <= 0)
		return error_set(error, ENOENT, "the PMU %s has no term or event '%s'", pmu, name);
	result = pmu_place_bits(format, value, encoding->config);
	if (result == -ERANGE)
		return error_set(error, ERANGE, "%s=%s does not fit in its bits (%s)", name,
				 number ? number : "1", format);
	return result ?
		       error_set(error, EINVAL, "cannot use the format '%s' of %s in %s", format, name, pmu) :
		       0;
}

/* Takes the next "name" or "name=number" off a comma-separated list. */
static char *next_term(char **rest, const char **number)
{
	char *value = strsep(rest, ","), *name = strsep(&value, "=");

	*number = value ? text_trim(value) : NULL;
	return text_trim(name);
}

static bool read_scale(struct host *host, const char *pmu, const char *alias, struct encoding *encoding)
{
	char text[64];

	if (host_read_text(host, text, sizeof text, PMU_FOLDER "/%s/events/%s.scale", pmu, alias) <= 0)
		return true;
	encoding->scale = text_to_double(text, NULL);
	host_read_text(host, text, sizeof text, PMU_FOLDER "/%s/events/%s.unit", pmu, alias);
	if (strcmp(text, "MiB") == 0) {
		encoding->scale *= 1 << 20;
		encoding->counts = COUNTS_BYTES;
	} else if (strcmp(text, "Joules") == 0) {
		encoding->counts = COUNTS_JOULES;
	}
	return encoding->scale > 0 && encoding->scale < 1e12;
}

/* A broken alias leaves `total` as it was. */
static bool add_alias(struct host *host, const char *pmu, const char *alias, struct encoding *total)
{
	struct encoding copy = *total, *encoding = &copy;
	char terms[TERMS_SIZE];
	struct pcmtop_error ignored;

	if (strchr(alias, '/') ||
	    host_read_text(host, terms, sizeof terms, PMU_FOLDER "/%s/events/%s", pmu, alias) <= 0)
		return false;
	for (char *rest = terms; rest;) {
		const char *number, *name = next_term(&rest, &number);

		if (encode_term(host, pmu, name, number, encoding, &ignored) != 0)
			return false;
	}
	encoding->is_level |= host_read_number(host, 0, PMU_FOLDER "/%s/events/%s.snapshot", pmu, alias) > 0;
	if (!read_scale(host, pmu, alias, encoding))
		return false;
	*total = copy;
	return true;
}

bool pmu_alias(struct host *host, const char *pmu, const char *alias, struct encoding *encoding)
{
	*encoding = (struct encoding){ .scale = 1 };
	return add_alias(host, pmu, alias, encoding);
}

int pmu_encode(struct host *host, const char *pmu, const char *terms, struct encoding *encoding,
	       struct pcmtop_error *error)
{
	char copy[TERMS_SIZE];

	*encoding = (struct encoding){ .scale = 1 };
	if (!TEXT_COPY(copy, terms))
		return error_set(error, E2BIG, "an event's terms are longer than %d characters",
				 TERMS_SIZE - 1);
	for (char *rest = copy; rest;) {
		const char *number, *name = next_term(&rest, &number);

		if (!number && add_alias(host, pmu, name, encoding))
			continue;
		if (encode_term(host, pmu, name, number, encoding, error) != 0)
			return -1;
	}
	return 0;
}
