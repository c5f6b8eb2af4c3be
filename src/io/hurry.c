#include "io/hurry.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#define PATIENCE_US 300000
#define BRIEF_US 1000

static volatile sig_atomic_t in_hurry, writing_briefly;
static int nowhere = -1;

/* It repeats, since the first may come just before the write that it is meant for. 0 stops it. */
static void interrupt_every(suseconds_t microseconds)
{
	const struct itimerval again_and_again = { { 0, microseconds }, { 0, microseconds } };

	setitimer(ITIMER_REAL, &again_and_again, NULL);
}

void hurry_begin(void)
{
	in_hurry = true;
	interrupt_every(PATIENCE_US);
}

bool hurry_has_begun(void)
{
	return in_hurry;
}

ssize_t hurry_write_briefly(int descriptor, const void *bytes, size_t length)
{
	ssize_t result;
	int code;

	writing_briefly = true;
	interrupt_every(BRIEF_US);
	result = write(descriptor, bytes, length);
	code = errno;
	interrupt_every(0);
	writing_briefly = false;
	if (in_hurry)
		hurry_begin();
	errno = code;
	return result;
}

/* The write that this interrupts is tried again, by stdio or ncurses, and then goes nowhere. */
static void on_impatience(int signal, siginfo_t *info, void *context)
{
	int saved = errno;

	(void)signal, (void)context;
	if (info->si_code != SI_KERNEL || writing_briefly)
		return;
	for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
		struct pollfd output = { .fd = descriptor, .events = POLLOUT };

		if (poll(&output, 1, 0) == 0)
			dup2(nowhere, descriptor);
	}
	errno = saved;
}

int hurry_prepare(void)
{
	struct sigaction action = { .sa_sigaction = on_impatience, .sa_flags = SA_SIGINFO };

	nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
	if (nowhere < 0)
		return -1;
	sigfillset(&action.sa_mask);
	return sigaction(SIGALRM, &action, NULL);
}
