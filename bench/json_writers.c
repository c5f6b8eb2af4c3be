/* Prints the seconds that pcmtop's JSON writer takes for 1,024 CPUs' figures, and then those that json-c
 * takes. */
#include <json.h>
#include <stdio.h>
#include <time.h>

#include "base/json.h"
#include "model/metric.h"

#define CPUS 1024
#define FIGURES 12
#define ROUNDS 20

static double figure(int cpu, int index)
{
	return (cpu + 1) / (index + 7.0);
}

static size_t write_ours(struct buffer *out)
{
	out->length = 0;
	for (int cpu = 0; cpu < CPUS; cpu++) {
		buffer_text(out, cpu ? "},{" : "[{");
		for (int i = 1; i <= FIGURES; i++) {
			json_key(out, metrics[i].key);
			buffer_precise(out, figure(cpu, i));
		}
	}
	buffer_text(out, "}]");
	return out->length;
}

/* The tree is built once and only its values change, which is json-c at its fastest. */
static size_t write_theirs(struct json_object *cpus)
{
	size_t length;

	for (int cpu = 0; cpu < CPUS; cpu++)
		for (int i = 1; i <= FIGURES; i++)
			json_object_set_double(
				json_object_object_get(json_object_array_get_idx(cpus, (size_t)cpu),
						       metrics[i].key),
				figure(cpu, i));
	json_object_to_json_string_length(cpus, JSON_C_TO_STRING_PLAIN, &length);
	return length;
}

int main(void)
{
	struct json_object *cpus = json_object_new_array();
	struct buffer out = { 0 };
	clock_t start, middle;
	size_t written = 0;

	json_c_set_serialization_double_format("%.12g", JSON_C_OPTION_GLOBAL);
	for (int cpu = 0; cpu < CPUS; cpu++) {
		struct json_object *object = json_object_new_object();

		for (int i = 1; i <= FIGURES; i++)
			json_object_object_add(object, metrics[i].key, json_object_new_double(0));
		json_object_array_add(cpus, object);
	}
	start = clock();
	for (int round = 0; round < ROUNDS; round++)
		written += write_ours(&out);
	middle = clock();
	for (int round = 0; round < ROUNDS; round++)
		written += write_theirs(cpus);
	printf("%f %f\n", (double)(middle - start) / CLOCKS_PER_SEC,
	       (double)(clock() - middle) / CLOCKS_PER_SEC);
	json_object_put(cpus);
	buffer_free(&out);
	return written == 0;
}
