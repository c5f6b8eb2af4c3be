/* CPU lists. What is accepted must mean the same when it is written out id by id. */
#include "base/buffer.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct idlist list = { 0 }, again = { 0 };
	char *text = fuzz_text(data, size);
	struct buffer plain = { 0 };

	if (idlist_parse(&list, text)) {
		FOR_EACH_ID(id, &list) {
			REQUIRE(id < ID_LIMIT && idlist_has(&list, id));
			buffer_text(&plain, plain.length ? "," : "");
			buffer_fixed(&plain, id, 0);
		}
		REQUIRE(idlist_parse(&again, buffer_string(&plain)) &&
			memcmp(&list, &again, sizeof list) == 0);
		REQUIRE(!plain.length == !strpbrk(text, "0123456789"));
	}
	buffer_free(&plain);
	free(text);
	return 0;
}
