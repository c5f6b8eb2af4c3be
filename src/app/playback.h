/* The recorded feed. Logs get it as fast as they take it; the screen and the exporter, at its own pace. */
#ifndef PCMTOP_APP_PLAYBACK_H
#define PCMTOP_APP_PLAYBACK_H

#include "app/session.h"

struct playback_state {
	int64_t first_ns, last_ns, position_ns; /* on the recording's monotonic clock */
	double speed;
	bool paused, at_end;
	const char *damage; /* why the recording ends early, or NULL */
};

/* Sets the session's playback, machine and plan. */
int playback_open(struct session *session, struct pcmtop_error *error);
int playback_start(struct playback *playback, struct pcmtop_error *error);
void playback_close(struct playback *playback);

struct playback_state playback_state(const struct playback *playback);
void playback_set_speed(struct playback *playback, double speed);
void playback_pause(struct playback *playback, bool paused);

/* Each delivers the sample that it lands on, paused or not. They stop at the ends. */
void playback_seek(struct playback *playback, int64_t position_ns);
void playback_step(struct playback *playback, int samples);

#endif
