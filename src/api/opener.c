#include "api/opener.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Unlike a pthread_t, which the next thread is given again, it holds the kernel's id of the thread. */
static clockid_t own_thread_clock(void)
{
	clockid_t clock = 0;

	pthread_getcpuclockid(pthread_self(), &clock);
	return clock;
}

int opener_note(struct opener *opener, struct pcmtop_error *error)
{
	bool *page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	*opener = (struct opener){ .thread_clock = own_thread_clock() };
	if (page == MAP_FAILED)
		return error_no_memory(error);
	*page = true;
	opener->is_here = page;
	/* Linux has this from 4.14. A pid is second best: a child in a new namespace can have the same. */
	if (madvise(page, sizeof *page, MADV_WIPEONFORK) != 0)
		opener->pid = getpid();
	return 0;
}

void opener_forget(struct opener *opener)
{
	if (opener->is_here)
		munmap(opener->is_here, sizeof *opener->is_here);
}

int opener_check_process(const struct opener *opener, struct pcmtop_error *error)
{
	bool is_here = opener->pid ? opener->pid == getpid() : *opener->is_here;

	if (is_here)
		return 0;
	error_set(error, EBADF, "the handle was opened before a fork, and belongs to the parent process");
	return error_remedy(error, "close it in the child, and open another there");
}

bool opener_thread_has_ended(const struct opener *opener)
{
	struct timespec used;

	if (opener->thread_clock == own_thread_clock())
		return false;
	return clock_gettime(opener->thread_clock, &used) != 0;
}
