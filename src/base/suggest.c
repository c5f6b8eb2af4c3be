#include "base/suggest.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/text.h"

#define FAR_BEHIND 2 /* a word this much worse than the best is no help */

/* Levenshtein's, without regard to letter case. */
static int distance(const char *wrong, const char *word)
{
	int length = (int)strnlen(word, SUGGESTION_SIZE - 1), row[SUGGESTION_SIZE];

	for (int j = 0; j <= length; j++)
		row[j] = j;
	for (int i = 0; wrong[i] && i < SUGGESTION_SIZE; i++) {
		int diagonal = row[0]++;

		for (int j = 1; j <= length; j++) {
			int replaced = diagonal + (tolower((unsigned char)wrong[i]) !=
						   tolower((unsigned char)word[j - 1]));
			int skipped = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);

			diagonal = row[j];
			row[j] = replaced < skipped ? replaced : skipped;
		}
	}
	/* A word that was only cut short is a likely one, however long. */
	return row[length] > 1 && wrong[0] && strncasecmp(wrong, word, strlen(wrong)) == 0 ? 1 : row[length];
}

void suggestions_offer(struct suggestions *suggestions, const char *word)
{
	int score = distance(suggestions->wrong, word), at = suggestions->count;

	for (int i = 0; i < suggestions->count; i++)
		if (strcasecmp(suggestions->words[i], word) == 0)
			return;
	for (; at > 0 && suggestions->distances[at - 1] > score; at--)
		if (at < SUGGESTION_LIMIT) {
			suggestions->distances[at] = suggestions->distances[at - 1];
			memcpy(suggestions->words[at], suggestions->words[at - 1], SUGGESTION_SIZE);
		}
	if (at == SUGGESTION_LIMIT)
		return;
	suggestions->distances[at] = score;
	TEXT_COPY(suggestions->words[at], word);
	suggestions->count += suggestions->count < SUGGESTION_LIMIT;
}

int suggestions_remedy(const struct suggestions *suggestions, struct pcmtop_error *error, const char *more)
{
	struct buffer text = { 0 };

	for (int i = 0;
	     i < suggestions->count && suggestions->distances[i] < suggestions->distances[0] + FAR_BEHIND;
	     i++)
		buffer_printf(&text, "%s%s", i ? ", " : "nearest: ", suggestions->words[i]);
	error_remedy(error, "%s%s%s", buffer_string(&text), text.length ? "; " : "", more);
	buffer_free(&text);
	return -1;
}
