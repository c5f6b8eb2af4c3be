/* Where the screen's sheets come from: a live run with its history, or a recording. It knows nothing else of
 * either. */
#ifndef PCMTOP_UI_FEED_H
#define PCMTOP_UI_FEED_H

#include "model/sheet.h"

/* What a chart needs of the interval that ends here, so that it computes no sheets. */
struct moment {
	struct clocks clocks;
	float total_bytes_per_s, write_bytes_per_s; /* NAN if missing */
};

struct feed_state {
	bool is_live, paused, at_end;
	double speed; /* how fast its time passes while it plays; 1 if it is live */
	int64_t delay_ns; /* 0 unless it is live */
	const char *damage; /* why a recording ends early, or NULL */

	/* The rest is valid from the first sample on. */
	const struct sheet *sheet; /* the one to show; NULL until then */
	int64_t number; /* samples that follow each other have numbers that do */
	int64_t depth; /* how many samples have a moment, up to and with this one */
	bool in_history; /* it has been worked out again, and has no tasks */
	int64_t first_ns, last_ns, position_ns; /* on the monotonic clock */
};

/* After any call that moves it, ask for its state again. A recording also hands each sample that it lands on
 * to ui_sample. */
struct feed {
	struct feed_state (*state)(const struct feed *feed);

	/* So many samples before the one shown. At `depth` there are only the clocks of the first one's
	 * start. */
	const struct moment *(*moment)(const struct feed *feed, int64_t back);

	/* These need a first sample. They stop at the ends. */
	void (*step)(struct feed *feed, int samples);
	void (*seek)(struct feed *feed, int64_t position_ns);
	void (*toggle_pause)(struct feed *feed);

	/* One notch: a longer delay, or a faster replay; or the reverse. */
	void (*change_pace)(struct feed *feed, bool more);

	/* These two are NULL for a recording. `count` takes the metrics to count beside the wanted ones, or
	 * NULL. */
	void (*set_delay)(struct feed *feed, int64_t delay_ns);
	void (*count)(struct feed *feed, const struct metric_set *metrics);

	/* Asks that sheets have tasks, and that one comes soon; and takes that back. */
	int (*follow_tasks)(struct feed *feed, struct pcmtop_error *error);
	void (*leave_tasks)(struct feed *feed);
};

#endif
