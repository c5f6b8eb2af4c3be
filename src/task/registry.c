/*
 * A hash table from a thread id to its identities, newest first. Fork, exec and exit records add and retire
 * them, and a slice of CPU time finds the one that held the id at its moment. What the records do not say,
 * which is the user, the cgroup and the names of tasks older than the run, is looked up in /proc when a row
 * first needs it. A retired identity is kept for a while, since a task runs on after its exit record.
 */
#include "task/registry.h"

#include <limits.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

#define BUCKETS 8192
#define IDENTITY_LIMIT (4 * TASK_ROW_LIMIT)
#define ANCESTOR_LIMIT 64
#define AFTERLIFE_NS (2 * NS_PER_S) /* a task still runs for a while after its exit record */
#define OWNER_LIFE_NS (900 * NS_PER_MS) /* no record tells of a change of user or cgroup */

struct task_identity {
	struct task_identity *next; /* in its bucket, newest first */
	struct task_identity *next_retired;
	struct task_id id;
	int32_t parent_pid;
	uint32_t serial;
	int64_t since_ns, born_ns; /* they differ after an exec; 0 if it was before our time */
	int64_t retired_ns;
	bool replaced; /* its id now stands for another program */
	bool gone; /* /proc has nothing on it, or something on another task */
	char name[TASK_NAME_SIZE];

	/* For a process: */
	int64_t owner_ns; /* when these were looked up */
	bool inherited;
	uid_t uid;
	char *cgroup; /* NULL while the owner is unknown */

	/* Its texts in the table of this interval: */
	uint64_t named_in, owned_in;
	uint32_t name_at, user_at, cgroup_at;
};

struct user {
	uid_t uid;
	char name[TASK_NAME_SIZE];
};

struct task_registry {
	struct host *host;
	const struct task_directory *directory;
	struct task_identity *buckets[BUCKETS];
	struct task_identity *retired, **retired_end; /* oldest first */
	int count, n_users;
	struct user *users;
	uint32_t serial;
	uint64_t interval;
	bool doubted;
};

struct task_registry *task_registry_new(struct host *host, const struct task_directory *directory)
{
	struct task_registry *registry = calloc(1, sizeof *registry);

	if (registry) {
		registry->host = host;
		registry->directory = directory;
		registry->retired_end = &registry->retired;
		registry->interval = 1;
	}
	return registry;
}

static struct task_identity **bucket_of(struct task_registry *registry, int32_t tid)
{
	return &registry->buckets[(uint32_t)tid % BUCKETS];
}

static void discard(struct task_registry *registry, struct task_identity **link)
{
	struct task_identity *identity = *link;

	*link = identity->next;
	free(identity->cgroup);
	free(identity);
	registry->count--;
}

static void forget_all(struct task_registry *registry)
{
	for (int i = 0; i < BUCKETS; i++)
		while (registry->buckets[i])
			discard(registry, &registry->buckets[i]);
	registry->retired = NULL;
	registry->retired_end = &registry->retired;
}

void task_registry_free(struct task_registry *registry)
{
	if (!registry)
		return;
	forget_all(registry);
	free(registry->users);
	free(registry);
}

static struct task_identity *insert(struct task_registry *registry, struct task_identity **link,
				    struct task_id id)
{
	struct task_identity *identity =
		registry->count < IDENTITY_LIMIT ? calloc(1, sizeof *identity) : NULL;

	if (!identity) {
		registry->doubted = true;
		return NULL;
	}
	identity->next = *link;
	identity->id = id;
	identity->serial = ++registry->serial;
	registry->count++;
	return *link = identity;
}

static void retire(struct task_registry *registry, struct task_identity *identity, int64_t time_ns)
{
	if (identity->retired_ns)
		return;
	identity->retired_ns = time_ns | 1;
	identity->owner_ns = 0;
	*registry->retired_end = identity;
	registry->retired_end = &identity->next_retired;
}

static struct task_identity *find_known(struct task_registry *registry, int32_t tid, int64_t time_ns)
{
	struct task_identity *identity = *bucket_of(registry, tid);

	while (identity && (identity->id.tid != tid || identity->since_ns > time_ns))
		identity = identity->next;
	return identity;
}

/* One that was there before any record told of it. */
static struct task_identity *add_elder(struct task_registry *registry, struct task_id id, int64_t time_ns)
{
	struct task_identity **link = bucket_of(registry, id.tid), *elder;
	const struct task_identity *successor = NULL;

	for (; *link; link = &(*link)->next)
		if ((*link)->id.tid == id.tid)
			successor = *link;
	elder = insert(registry, link, id);
	if (!elder)
		return NULL;
	elder->replaced = successor;
	elder->gone = successor ? successor->born_ns || successor->gone :
				  !registry->directory->find_name(registry->host, id, elder->name);
	if (elder->replaced || elder->gone)
		retire(registry, elder, time_ns);
	return elder;
}

struct task_identity *task_registry_find(struct task_registry *registry, struct task_id id, int64_t time_ns)
{
	struct task_identity *identity = find_known(registry, id.tid, time_ns);

	if (!identity)
		return add_elder(registry, id, time_ns);
	/* A thread cannot change its process, so we have missed a fork. */
	return identity->id.pid == id.pid ? identity : NULL;
}

static void set_owner(struct task_identity *process, uid_t uid, const char *cgroup)
{
	process->uid = uid;
	if (process->cgroup && strcmp(process->cgroup, cgroup) == 0)
		return;
	free(process->cgroup);
	process->cgroup = strdup(cgroup);
}

static struct task_identity *add_successor(struct task_registry *registry, const struct task_record *record)
{
	struct task_identity **bucket = bucket_of(registry, record->task.tid), *successor;

	for (struct task_identity *old = *bucket; old; old = old->next) {
		if (old->id.tid != record->task.tid)
			continue;
		old->replaced = true;
		old->gone |= record->kind == RECORD_FORK;
		retire(registry, old, record->time_ns);
	}
	successor = insert(registry, bucket, record->task);
	if (successor)
		successor->since_ns = record->time_ns;
	return successor;
}

static void note_fork(struct task_registry *registry, const struct task_record *record)
{
	const struct task_identity *parent =
		record->other.tid > 0 ? task_registry_find(registry, record->other, record->time_ns) : NULL;
	struct task_identity *child = add_successor(registry, record);

	if (!child)
		return;
	child->born_ns = record->time_ns;
	child->parent_pid = record->other.pid;
	if (parent)
		TEXT_COPY(child->name, parent->name);
}

static void note_exec(struct task_registry *registry, const struct task_record *record)
{
	const struct task_identity *old = find_known(registry, record->task.tid, record->time_ns);
	struct task_identity *program = add_successor(registry, record);

	if (!program)
		return;
	TEXT_COPY(program->name, record->name);
	if (!old)
		return;
	program->born_ns = old->born_ns;
	program->parent_pid = old->parent_pid;
	if (old->cgroup)
		set_owner(program, old->uid, old->cgroup);
}

void task_registry_note(struct task_registry *registry, const struct task_record *record)
{
	struct task_identity *identity;

	if (record->task.tid <= 0)
		return;
	if (record->kind == RECORD_FORK) {
		note_fork(registry, record);
	} else if (record->kind == RECORD_EXEC) {
		note_exec(registry, record);
	} else {
		identity = task_registry_find(registry, record->task, record->time_ns);
		if (!identity)
			return;
		if (record->kind == RECORD_RENAME)
			TEXT_COPY(identity->name, record->name);
		else
			retire(registry, identity, record->time_ns);
	}
}

void task_registry_doubt(struct task_registry *registry)
{
	registry->doubted = true;
}

static void look_up_owner(struct task_registry *registry, struct task_identity *process, int64_t now_ns)
{
	char cgroup[TASK_CGROUP_SIZE];
	uid_t uid;

	if (process->gone ||
	    (process->owner_ns && now_ns - process->owner_ns < OWNER_LIFE_NS && !registry->doubted))
		return;
	process->owner_ns = now_ns;
	process->gone = !registry->directory->find_owner(registry->host, process->id.pid, &uid, cgroup);
	if (!process->gone)
		set_owner(process, uid, cgroup);
}

static void survey_process(void *registry, const char *name)
{
	struct task_identity *process;
	uint64_t pid;

	if (!text_to_unsigned(name, &pid) || pid > INT_MAX)
		return;
	process = task_registry_find(registry, (struct task_id){ (int32_t)pid, (int32_t)pid }, 0);
	if (process)
		look_up_owner(registry, process, 0);
}

void task_registry_survey(struct task_registry *registry)
{
	registry->host->list(registry->host, "/proc", survey_process, registry);
}

static void settle_owner(struct task_registry *registry, struct task_identity *process, int64_t now_ns)
{
	struct task_identity *ancestor = process;

	look_up_owner(registry, process, now_ns);
	for (int i = 0; !ancestor->cgroup; i++) {
		struct task_id parent = { ancestor->parent_pid, ancestor->parent_pid };

		if (parent.pid <= 0 || i == ANCESTOR_LIMIT)
			return;
		ancestor = task_registry_find(registry, parent, ancestor->born_ns);
		if (!ancestor)
			return;
		look_up_owner(registry, ancestor, now_ns);
	}
	if (ancestor != process) {
		set_owner(process, ancestor->uid, ancestor->cgroup);
		process->inherited = true;
	}
}

static const char *user_name(struct task_registry *registry, uid_t uid)
{
	struct user *user;

	for (int i = 0; i < registry->n_users; i++)
		if (registry->users[i].uid == uid)
			return registry->users[i].name;
	user = ARRAY_APPEND(registry->users, registry->n_users);
	if (!user)
		return "";
	user->uid = uid;
	registry->directory->find_user(registry->host, uid, user->name);
	return user->name;
}

static uint32_t name_in(struct task_registry *registry, struct task_identity *identity,
			struct task_table *table)
{
	if (identity->named_in == registry->interval)
		return identity->name_at;
	if ((registry->doubted || !identity->name[0]) && !identity->replaced && !identity->gone)
		registry->directory->find_name(registry->host, identity->id, identity->name);
	identity->named_in = registry->interval;
	return identity->name_at = task_table_add_text(table, identity->name);
}

void task_registry_describe(struct task_registry *registry, struct task_identity *thread,
			    struct task_identity *process, int64_t now_ns, struct task_table *table,
			    struct task_row *row)
{
	if (process->owned_in != registry->interval) {
		process->owned_in = registry->interval;
		settle_owner(registry, process, now_ns);
		process->user_at = process->cgroup_at = 0;
		if (process->cgroup) {
			process->user_at = task_table_add_text(table, user_name(registry, process->uid));
			process->cgroup_at = task_table_add_text(table, process->cgroup);
		}
	}
	row->pid = thread->id.pid;
	row->tid = thread->id.tid;
	row->process_serial = process->serial;
	row->thread_serial = thread->serial;
	row->name = name_in(registry, process, table);
	row->thread_name = name_in(registry, thread, table);
	row->user = process->user_at;
	row->cgroup = process->cgroup_at;
	row->flags = (process->gone || process->replaced ? TASK_ENDED : 0) |
		     (process->inherited ? TASK_INHERITED : 0);
}

void task_registry_sweep(struct task_registry *registry, int64_t now_ns)
{
	registry->interval++;
	if (registry->doubted)
		forget_all(registry);
	registry->doubted = false;
	while (registry->retired && registry->retired->retired_ns < now_ns - AFTERLIFE_NS) {
		struct task_identity **link = bucket_of(registry, registry->retired->id.tid);

		while (*link != registry->retired)
			link = &(*link)->next;
		registry->retired = (*link)->next_retired;
		discard(registry, link);
	}
	if (!registry->retired)
		registry->retired_end = &registry->retired;
}

static bool is_below_root(const char *path)
{
	return path[0] && strcmp(path, "/") != 0;
}

const char *task_cgroup_in(char *text)
{
	const char *counted = "", *unified = "", *service = "";

	while (text) {
		char *line = strsep(&text, "\n");
		const char *controllers;

		strsep(&line, ":");
		controllers = strsep(&line, ":");
		if (!line)
			continue;
		if (strstr(controllers, "perf_event"))
			counted = line;
		else if (strcmp(controllers, "name=systemd") == 0)
			service = line;
		else if (!*controllers)
			unified = line;
	}
	/* Container engines put their tasks in version 1's perf_event hierarchy, but systemd does not. */
	if (is_below_root(counted))
		return counted;
	if (is_below_root(unified))
		return unified;
	if (*service)
		return service;
	return *counted ? counted : unified;
}
