#include "base/suggest.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/text.h"

#define FAR_BEHIND 2 /* a word this much worse than the best is no help */
#define LETTERS_PER_SLIP 3 /* with more slips than that, it is another word */
#define SLIP_LIMIT 4
#define UNRELATED (2 * SUGGESTION_SIZE) /* more than any distance */

static bool same_letter(char one, char other)
{
	return tolower((unsigned char)one) == tolower((unsigned char)other);
}

static int least(int one, int other)
{
	return one < other ? one : other;
}

/* Letters added, left out, changed or swapped with their neighbour, without regard to case. */
static int count_slips(const char *wrong, int wrong_length, const char *word)
{
	int length = (int)strnlen(word, SUGGESTION_SIZE - 1);
	int rows[3][SUGGESTION_SIZE] = { 0 };

	for (int j = 0; j <= length; j++)
		rows[0][j] = j;
	for (int i = 1; i <= wrong_length; i++) {
		const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
		int *row = rows[i % 3];

		row[0] = i;
		for (int j = 1; j <= length; j++) {
			row[j] = above[j - 1] + !same_letter(wrong[i - 1], word[j - 1]);
			row[j] = least(row[j], 1 + least(above[j], row[j - 1]));
			if (i > 1 && j > 1 && same_letter(wrong[i - 1], word[j - 2]) &&
			    same_letter(wrong[i - 2], word[j - 1]))
				row[j] = least(row[j], two_above[j - 2] + 1);
		}
	}
	return rows[wrong_length % 3][length];
}

static int distance(const char *wrong, const char *word)
{
	int length = (int)strnlen(wrong, SUGGESTION_SIZE);
	int slips = count_slips(wrong, length, word);

	/* A word that was only cut short is a likely one, however long. */
	if (length && strncasecmp(wrong, word, (size_t)length) == 0)
		return least(slips, 1);
	return slips <= least(length / LETTERS_PER_SLIP, SLIP_LIMIT) ? slips : UNRELATED;
}

void suggestions_offer(struct suggestions *suggestions, const char *word)
{
	int score = distance(suggestions->wrong, word), at = suggestions->count;

	for (int i = 0; i < suggestions->count; i++)
		if (strcasecmp(suggestions->words[i], word) == 0)
			return;
	for (; at > 0; at--) {
		if (suggestions->distances[at - 1] <= score)
			break;
		if (at < SUGGESTION_LIMIT) {
			suggestions->distances[at] = suggestions->distances[at - 1];
			memcpy(suggestions->words[at], suggestions->words[at - 1], SUGGESTION_SIZE);
		}
	}
	if (at == SUGGESTION_LIMIT)
		return;
	suggestions->distances[at] = score;
	TEXT_COPY(suggestions->words[at], word);
	suggestions->count += suggestions->count < SUGGESTION_LIMIT;
}

int suggestions_remedy(const struct suggestions *suggestions, struct pcmtop_error *error, const char *more)
{
	int too_far = least(suggestions->distances[0] + FAR_BEHIND, UNRELATED);
	struct buffer text = { 0 };

	for (int i = 0; i < suggestions->count; i++)
		if (suggestions->distances[i] < too_far)
			buffer_printf(&text, "%s%s", i ? ", " : "nearest: ", suggestions->words[i]);
	error_remedy(error, "%s%s%s", buffer_string(&text), text.length ? "; " : "", more);
	buffer_free(&text);
	return -1;
}
