#include "app/command.h"

#include <errno.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
	STATUS_SIGNALLED = 128
};

/* Whatever let pcmtop at the counters, be it setuid, file or ambient capabilities, is not for the command. */
static int drop_privilege(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	if (getauxval(AT_SECURE) &&
	    (setresgid(getgid(), getgid(), getgid()) || setresuid(getuid(), getuid(), getuid())))
		return -1;
	/* This clears the ambient set too. Root is root again after exec. */
	if (getuid() != 0 && syscall(SYS_capset, &header, none))
		return -1;
	return 0;
}

static _Noreturn void run_child(char **words, int channel)
{
	char go;
	int code;

	if (read(channel, &go, 1) != 1)
		_exit(STATUS_CANNOT_RUN);
	if (drop_privilege() == 0)
		execvp(words[0], words);
	code = errno;
	send(channel, &code, sizeof code, MSG_NOSIGNAL);
	_exit(code == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

int command_prepare(struct command *command, char **words, bool stdout_is_taken, struct pcmtop_error *error)
{
	int ends[2], code;
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_set(error, errno, "cannot start %s: %s", words[0], strerror(errno));
	pid = fork();
	code = errno;
	close(ends[pid == 0 ? 0 : 1]);
	if (pid == 0 && stdout_is_taken)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (pid == 0)
		run_child(words, ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return error_set(error, code, "cannot start %s: %s", words[0], strerror(code));
	}
	*command = (struct command){ .words = words, .pid = pid, .channel = ends[0] };
	return 0;
}

static bool collect(struct command *command, int flags)
{
	int status = 0;
	pid_t ended;

	do
		ended = waitpid(command->pid, &status, flags);
	while (ended < 0 && errno == EINTR);
	if (ended == 0)
		return false;
	command->pid = 0;
	command->status = WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
	return true;
}

int command_release(struct command *command, struct pcmtop_error *error)
{
	ssize_t length;
	int code = 0;

	send(command->channel, "", 1, MSG_NOSIGNAL);
	do
		length = read(command->channel, &code, sizeof code);
	while (length < 0 && errno == EINTR);
	close(command->channel);
	command->channel = -1;
	if (length <= 0)
		return 0;
	collect(command, 0);
	return error_set(error, code, "cannot run %s: %s", command->words[0], strerror(code));
}

bool command_has_ended(struct command *command)
{
	return !command->pid || collect(command, WNOHANG);
}

void command_cancel(struct command *command)
{
	if (!command->pid || command->channel < 0)
		return;
	close(command->channel);
	collect(command, 0);
	command->status = 0;
}
