#include "app/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/array.h"

#define PATIENCE_US 300000
#define BRIEF_US 1000

static volatile sig_atomic_t latest_signal, signal_count, latest_from_terminal;
static volatile sig_atomic_t in_hurry, writing_briefly;
static int wake = -1, nowhere = -1;

/* It repeats, since the first may come just before the write that it is meant for. 0 stops it. */
static void interrupt_every(suseconds_t microseconds)
{
	const struct itimerval again_and_again = { { 0, microseconds }, { 0, microseconds } };

	setitimer(ITIMER_REAL, &again_and_again, NULL);
}

void signals_hurry(void)
{
	in_hurry = true;
	interrupt_every(PATIENCE_US);
}

bool signals_in_hurry(void)
{
	return in_hurry;
}

ssize_t signals_write_briefly(int descriptor, const void *bytes, size_t length)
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
		signals_hurry();
	errno = code;
	return result;
}

static void on_stop(int signal, siginfo_t *info, void *context)
{
	int saved = errno;

	(void)context;
	latest_signal = signal;
	latest_from_terminal = info->si_code == SI_KERNEL && signal != SIGHUP;
	if (signal_count++ == 0)
		signals_hurry();
	eventfd_write(wake, 1);
	errno = saved;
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

int signals_catch(bool honour_nohup)
{
	static const int stops[] = { SIGINT, SIGTERM, SIGQUIT, SIGHUP };
	/* Failed writes are errors like any other. pcm carries on after the user signals. */
	static const int ignored[] = { SIGPIPE, SIGXFSZ, SIGUSR1, SIGUSR2 };
	struct sigaction action = { .sa_sigaction = on_impatience, .sa_flags = SA_SIGINFO }, before;
	sigset_t none;

	wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
	if (wake < 0 || nowhere < 0)
		return -1;
	sigfillset(&action.sa_mask);
	sigaction(SIGALRM, &action, NULL);
	action.sa_sigaction = on_stop;
	sigaction(SIGHUP, NULL, &before);
	for (int i = 0; i < ARRAY_SIZE(stops); i++)
		if (stops[i] != SIGHUP || !honour_nohup || before.sa_handler != SIG_IGN)
			sigaction(stops[i], &action, NULL);
	for (int i = 0; i < ARRAY_SIZE(ignored); i++)
		signal(ignored[i], SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	return wake;
}

struct stop_request signals_take(void)
{
	eventfd_t unused;

	eventfd_read(wake, &unused);
	return (struct stop_request){ latest_signal, signal_count, latest_from_terminal };
}

bool signals_stop_requested(void)
{
	return signal_count > 0;
}
