#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "run/playback.h"
#include <errno.h>
int playback_open(struct session *session, struct pcmtop_error *error)
{
	return error_set(error, ENOSYS, "this part is not built yet");
}
int playback_start(struct playback *playback, struct pcmtop_error *error)
{
	return error_set(error, ENOSYS, "this part is not built yet");
}
void playback_close(struct playback *playback)
{
}
struct playback_state playback_state(const struct playback *playback)
{
	return (struct playback_state){ 0 };
}
void playback_set_speed(struct playback *playback, double speed)
{
}
void playback_pause(struct playback *playback, bool paused)
{
}
void playback_seek(struct playback *playback, int64_t position_ns)
{
}
void playback_step(struct playback *playback, int samples)
{
}
