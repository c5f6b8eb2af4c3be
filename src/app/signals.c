#include "app/signals.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>

#include "base/array.h"
#include "io/hurry.h"

static volatile sig_atomic_t latest_signal, signal_count, latest_from_terminal;
static int wake = -1;

static void on_stop(int signal, siginfo_t *info, void *context)
{
	int saved = errno;

	(void)context;
	latest_signal = signal;
	latest_from_terminal = info->si_code == SI_KERNEL && signal != SIGHUP;
	signal_count++;
	if (signal_count == 1)
		hurry_begin();
	eventfd_write(wake, 1);
	errno = saved;
}

int signals_catch(bool honour_nohup)
{
	static const int stops[] = { SIGINT, SIGTERM, SIGQUIT, SIGHUP };
	/* Failed writes are errors like any other. pcm carries on after the user signals. */
	static const int ignored[] = { SIGPIPE, SIGXFSZ, SIGUSR1, SIGUSR2 };
	struct sigaction action = { .sa_sigaction = on_stop, .sa_flags = SA_SIGINFO }, before;
	sigset_t none;

	wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (wake < 0 || hurry_prepare())
		return -1;
	sigfillset(&action.sa_mask);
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
