/* A caller of the library that has a locale, a time zone and a libsensors of its own. See test_caller.py. */
#include <dlfcn.h>
#include <locale.h>
#include <pcmtop.h>
#include <sensors/sensors.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int locale_calls;

/* libsensors puts the locale back, so only a count of the calls shows that other threads saw it change. */
char *setlocale(int category, const char *locale)
{
	char *(*real)(int, const char *) = (char *(*)(int, const char *))dlsym(RTLD_NEXT, "setlocale");

	locale_calls++;
	return real(category, locale);
}

static int count_chips(void)
{
	int count = 0;

	for (int next = 0; sensors_get_detected_chips(NULL, &next);)
		count++;
	return count;
}

/* libc takes the zone from $TZ at the first call, and then keeps it. */
static long offset_of_zone(const char *zone)
{
	time_t now = time(NULL);
	struct tm local;

	setenv("TZ", zone, 1);
	localtime_r(&now, &local);
	return local.tm_gmtoff;
}

static void print_figures(struct pcmtop *handle, const struct pcmtop_snapshot *before,
			  const struct pcmtop_snapshot *after, const char *key, enum pcmtop_scope scope)
{
	struct pcmtop_result result;

	printf("%s_%s", scope == PCMTOP_CPU ? "cpus" : "sockets", key);
	for (int index = 0; index < pcmtop_count(handle, scope); index++) {
		pcmtop_get(handle, before, after, key, scope, index, &result, NULL);
		printf(" %g", result.value);
	}
	putchar('\n');
}

int main(int argc, char **argv)
{
	struct pcmtop_snapshot *before, *after;
	struct pcmtop *handle;

	if (sensors_init(NULL) != 0)
		return 1;
	printf("chips_before %d\n", count_chips());
	locale_calls = 0;
	handle = pcmtop_open(PCMTOP_MACHINE, 0, argc > 1 ? argv[1] : NULL, NULL);
	if (!handle)
		return 1;
	before = pcmtop_take(handle, NULL);
	sleep(1);
	after = pcmtop_take(handle, NULL);
	print_figures(handle, before, after, "celsius", PCMTOP_SOCKET);
	print_figures(handle, before, after, "celsius", PCMTOP_CPU);
	print_figures(handle, before, after, "headroom_celsius", PCMTOP_CPU);
	pcmtop_release(before);
	pcmtop_release(after);
	pcmtop_close(handle);
	printf("chips_after %d\nlocale_calls %d\n", count_chips(), locale_calls);
	printf("zone_offset %ld\n", offset_of_zone("EAST-3"));
	return 0;
}
