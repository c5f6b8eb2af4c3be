// SPDX-License-Identifier: GPL-2.0
/*
 * Counter hardware for an emulated guest: PMUs and hwmon chips described by text.
 * Every counter advances at a set rate. Everything above the driver (permissions,
 * groups, multiplexing, cgroups, hotplug) is the kernel's own perf core.
 *
 * Lines written to /proc/modelpmu:
 *   pmu NAME KIND COUNTERS DOMAIN...   select or start a PMU; a domain per CPU, -1 for none
 *   hwmon NAME platform|pci ID         start a sensor chip
 *   file PATH TEXT                     a sysfs file of the PMU or chip
 *   generic TYPE CONFIG RAW            what a generic hardware event stands for
 *   source MASK VALUE COUNTERS FILTER RATE...
 *                                      counts a second, per CPU, for configs that match;
 *                                      FILTER is config1, or 0
 *   keep MASK                          the config bits that the driver keeps; it drops the rest
 *   shares USER KERNEL GUEST           per mille of the counts in each mode
 *   held COUNTERS                      another owner holds one of these counters on each CPU
 *   halving MASK VALUE                 while a config that matches is counted,
 *                                      two general counters are lost
 *   publish                            register the PMU or chip
 *
 * Reading /proc/modelpmu gives the events open now, and how often a core PMU has had no room
 * for one, which grows only while counters are multiplexed.
 */
#include <asm/irq_regs.h>
#include <linux/cpuhotplug.h>
#include <linux/hwmon.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/perf_event.h>
#include <linux/platform_device.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#define MAX_SOURCES 160
#define MAX_MATCHES 16
#define MAX_ACTIVE 32
#define MAX_FILES 1024
#define SLOTS_COUNTER BIT_ULL(35)
#define METRIC_COUNTERS GENMASK_ULL(55, 48)

enum kind {
	CORE,
	HYBRID_BIG,
	HYBRID_SMALL,
	BOX,
	FREE_RUNNING,
	MSR
};
static const char *const kinds[] = { "core", "big", "small", "box", "free", "msr" };

struct ramp {
	u64 rate, base, since;
};
struct source {
	u64 mask, value, counters, filter;
	struct ramp *ramps;
};

struct counting {
	struct perf_event *event;
	struct source *sources[MAX_MATCHES];
	int n_sources, share;
	bool halving;
	u64 counters;
	struct hrtimer overflow;
};

struct cpu_state {
	struct counting *active[MAX_ACTIVE];
	int n_active, frozen, domain;
	u64 frozen_at;
};

struct text_file {
	struct device_attribute attr;
	char *text;
};

struct model {
	struct pmu pmu;
	struct list_head node;
	char *name;
	enum kind kind;
	u64 counters, held, keep, halving_mask, halving_value;
	int user, kernel, guest;
	struct cpu_state *cpus;
	struct cpumask owners;
	struct source sources[MAX_SOURCES];
	struct {
		u64 type, config, raw;
	} generic[24];
	int n_sources, n_generic, n_files[4];
	struct device *chip_parent;
	struct attribute *files[4][MAX_FILES];
	struct attribute_group groups[4];
	const struct attribute_group *group_list[5];
};

static const char *const folders[] = { NULL, "format", "events", "caps" };
static LIST_HEAD(models);
static DEFINE_SEQLOCK(ramps_lock);
static atomic_t open_events, refusals;
static int (*report_overflow)(struct perf_event *, struct perf_sample_data *, struct pt_regs *);

static struct model *model_of(struct pmu *pmu)
{
	return container_of(pmu, struct model, pmu);
}
static struct cpu_state *here(struct pmu *pmu)
{
	return &model_of(pmu)->cpus[smp_processor_id()];
}
static bool is_core(struct model *m)
{
	return m->kind <= HYBRID_SMALL;
}
static bool is_shared(struct model *m)
{
	return m->kind == BOX || m->kind == FREE_RUNNING;
}

static u64 ramp_at(const struct ramp *r, u64 now)
{
	return r->base + (now > r->since ? mul_u64_u64_div_u64(r->rate, now - r->since, NSEC_PER_SEC) : 0);
}

static u64 counter_value(struct perf_event *event)
{
	struct counting *c = event->pmu_private;
	struct cpu_state *cpu = here(event->pmu);
	u64 now = cpu->frozen ? cpu->frozen_at : ktime_get_mono_fast_ns(), sum;
	unsigned int seq;

	do {
		seq = read_seqbegin(&ramps_lock);
		sum = 0;
		for (int i = 0; i < c->n_sources; i++)
			sum += ramp_at(&c->sources[i]->ramps[smp_processor_id()], now);
	} while (read_seqretry(&ramps_lock, seq));
	return mul_u64_u64_div_u64(sum, c->share, 1000);
}

/* Bipartite matching of events to the counters that each may use. */
static bool place(const u64 *wanted, int event, s8 *holder, u64 *tried)
{
	for (int bit = 0; bit < 64; bit++) {
		if (!(wanted[event] & ~*tried & BIT_ULL(bit)))
			continue;
		*tried |= BIT_ULL(bit);
		if (holder[bit] < 0 || place(wanted, holder[bit], holder, tried)) {
			holder[bit] = event;
			return true;
		}
	}
	return false;
}

static bool all_fit(const u64 *wanted, int n)
{
	s8 holder[64];

	memset(holder, -1, sizeof(holder));
	for (int i = 0; i < n; i++) {
		u64 tried = 0;

		if (!place(wanted, i, holder, &tried))
			return false;
	}
	return true;
}

static u64 counters_of(struct perf_event *event)
{
	return ((struct counting *)event->pmu_private)->counters;
}

/* As on real hardware, a group is checked against an empty PMU: it may open and never run. */
static bool group_fits(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;
	u64 wanted[MAX_ACTIVE] = { counters_of(event) };
	int n = 1;

	if (wanted[0] & METRIC_COUNTERS)
		if (leader->pmu != event->pmu || counters_of(leader) != SLOTS_COUNTER)
			return false;
	if (leader == event)
		return true;
	if (leader->pmu == event->pmu)
		wanted[n++] = counters_of(leader);
	for_each_sibling_event(sibling, leader) if (sibling->pmu == event->pmu &&
						    sibling->state > PERF_EVENT_STATE_OFF && n < MAX_ACTIVE)
		wanted[n++] = counters_of(sibling);
	return all_fit(wanted, n);
}

static void model_read(struct perf_event *event)
{
	u64 now = counter_value(event), before = local64_read(&event->hw.prev_count);

	if ((event->hw.state & PERF_HES_STOPPED) || now < before)
		return;
	local64_set(&event->hw.prev_count, now);
	local64_add(now - before, &event->count);
}

static void arm_overflow(struct counting *c)
{
	u64 rate = 0;

	for (int i = 0; i < c->n_sources; i++)
		rate += c->sources[i]->ramps[smp_processor_id()].rate;
	if (rate)
		hrtimer_start(
			&c->overflow,
			max(mul_u64_u64_div_u64(c->event->hw.sample_period, NSEC_PER_SEC, rate), 500000ULL),
			HRTIMER_MODE_REL_PINNED_HARD);
}

static enum hrtimer_restart on_overflow(struct hrtimer *timer)
{
	struct counting *c = container_of(timer, struct counting, overflow);
	struct perf_sample_data data;

	if (c->event->hw.state & PERF_HES_STOPPED)
		return HRTIMER_NORESTART;
	model_read(c->event);
	perf_sample_data_init(&data, 0, c->event->hw.last_period);
	c->event->hw.last_period = c->event->hw.sample_period;
	if (get_irq_regs())
		report_overflow(c->event, &data, get_irq_regs());
	if (!(c->event->hw.state & PERF_HES_STOPPED))
		arm_overflow(c);
	return HRTIMER_NORESTART;
}

static void model_start(struct perf_event *event, int flags)
{
	local64_set(&event->hw.prev_count, counter_value(event));
	event->hw.state = 0;
	if (is_sampling_event(event))
		arm_overflow(event->pmu_private);
}

static void model_stop(struct perf_event *event, int flags)
{
	model_read(event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (is_sampling_event(event))
		hrtimer_try_to_cancel(&((struct counting *)event->pmu_private)->overflow);
}

static int model_add(struct perf_event *event, int flags)
{
	struct model *m = model_of(event->pmu);
	struct cpu_state *cpu = here(event->pmu);

	if (m->counters) {
		u64 wanted[MAX_ACTIVE + 4] = { counters_of(event) };
		bool halving = ((struct counting *)event->pmu_private)->halving;
		int n = 1;

		if (m->held)
			wanted[n++] = m->held;
		for (int i = 0; i < cpu->n_active; i++) {
			wanted[n++] = cpu->active[i]->counters;
			halving |= cpu->active[i]->halving;
		}
		for (int i = 0; halving && i < 2; i++)
			wanted[n++] = m->counters;
		if (cpu->n_active == MAX_ACTIVE || !all_fit(wanted, n)) {
			atomic_add(is_core(m), &refusals);
			return -EAGAIN;
		}
		cpu->active[cpu->n_active++] = event->pmu_private;
	}
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (flags & PERF_EF_START)
		model_start(event, 0);
	return 0;
}

static void model_del(struct perf_event *event, int flags)
{
	struct cpu_state *cpu = here(event->pmu);

	model_stop(event, PERF_EF_UPDATE);
	for (int i = 0; i < cpu->n_active; i++)
		if (cpu->active[i] == event->pmu_private)
			cpu->active[i] = cpu->active[--cpu->n_active];
}

/* Time stands still for a whole group, since the host may pause a virtual CPU at any point. */
static void freeze(struct pmu *pmu)
{
	if (!here(pmu)->frozen++)
		here(pmu)->frozen_at = ktime_get_mono_fast_ns();
}

static void thaw(struct pmu *pmu)
{
	here(pmu)->frozen--;
}
static void begin_group(struct pmu *pmu, unsigned int flags)
{
	freeze(pmu);
}
static int commit_group(struct pmu *pmu)
{
	thaw(pmu);
	return 0;
}
static bool other_core_type(struct pmu *pmu, int cpu)
{
	return model_of(pmu)->cpus[cpu].domain < 0;
}

static void model_destroy(struct perf_event *event)
{
	struct counting *c = event->pmu_private;

	hrtimer_cancel(&c->overflow);
	kfree(c);
	atomic_dec(&open_events);
}

static int owner_of(struct model *m, int cpu)
{
	int owner;

	for_each_cpu(owner, &m->owners) if (m->cpus[owner].domain == m->cpus[cpu].domain) return owner;
	return -1;
}

static int raw_config(struct model *m, struct perf_event_attr *attr, u64 *config)
{
	*config = attr->config & m->keep;
	if (attr->type == m->pmu.type)
		return 0;
	for (int i = 0; i < m->n_generic; i++)
		if (m->generic[i].type == attr->type && m->generic[i].config == attr->config) {
			*config = m->generic[i].raw;
			return 0;
		}
	return -ENOENT;
}

static bool matches(const struct source *s, u64 config, u64 config1)
{
	return (config & s->mask) == s->value && (!s->filter || s->filter == config1);
}

static int model_init(struct perf_event *event)
{
	struct model *m = model_of(event->pmu);
	struct perf_event_attr *attr = &event->attr;
	struct counting *c;
	u64 config;

	if (raw_config(m, attr, &config))
		return -ENOENT;
	if (is_core(m) && event->cpu >= 0 && m->cpus[event->cpu].domain < 0)
		return -ENOENT;
	if (!is_core(m) && attr->sample_period)
		return -EINVAL;
	if (attr->precise_ip || has_branch_stack(event))
		return -EOPNOTSUPP;
	if (is_shared(m)) {
		if (event->cpu < 0)
			return -EINVAL;
		if (owner_of(m, event->cpu) < 0)
			return -ENODEV;
		event->cpu = owner_of(m, event->cpu);
	}

	c = kzalloc(sizeof(*c), GFP_KERNEL);
	if (!c)
		return -ENOMEM;
	c->event = event;
	c->counters = m->counters;
	c->halving = m->halving_mask && (config & m->halving_mask) == m->halving_value;
	c->share = (attr->exclude_user || attr->exclude_host ? 0 : m->user) +
		   (attr->exclude_kernel || attr->exclude_host ? 0 : m->kernel) +
		   (attr->exclude_guest ? 0 : m->guest);
	hrtimer_init(&c->overflow, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	c->overflow.function = on_overflow;
	for (int i = 0; i < m->n_sources && c->n_sources < MAX_MATCHES; i++)
		if (matches(&m->sources[i], config, attr->config1)) {
			c->sources[c->n_sources++] = &m->sources[i];
			c->counters = m->sources[i].counters;
		}
	event->pmu_private = c;
	if (m->counters ? !group_fits(event) : !c->n_sources) {
		kfree(c);
		return -EINVAL;
	}
	if (!c->n_sources)
		pr_notice("modelpmu: unmodelled event %s/config=%#llx,config1=%#llx/ counts nothing\n",
			  m->name, config, attr->config1);
	event->destroy = model_destroy;
	atomic_inc(&open_events);
	return 0;
}

static int cpu_arrives(unsigned int cpu)
{
	struct model *m;

	list_for_each_entry(m, &models, node) if (is_shared(m) && m->cpus[cpu].domain >= 0 &&
						  owner_of(m, cpu) < 0) cpumask_set_cpu(cpu, &m->owners);
	return 0;
}

static int cpu_leaves(unsigned int cpu)
{
	struct model *m;
	int heir;

	list_for_each_entry(m, &models, node)
	{
		if (!cpumask_test_and_clear_cpu(cpu, &m->owners))
			continue;
		for_each_online_cpu(heir) if (heir != cpu && m->cpus[heir].domain == m->cpus[cpu].domain)
		{
			cpumask_set_cpu(heir, &m->owners);
			perf_pmu_migrate_context(&m->pmu, cpu, heir);
			break;
		}
	}
	return 0;
}

static ssize_t show_text(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", container_of(attr, struct text_file, attr)->text);
}

static ssize_t show_cpus(struct device *dev, struct device_attribute *attr, char *buf)
{
	static struct cpumask online;
	struct model *m = model_of(dev_get_drvdata(dev));
	int cpu;

	if (is_shared(m))
		return cpumap_print_to_pagebuf(true, buf, &m->owners);
	for_each_possible_cpu(cpu)
		assign_bit(cpu, cpumask_bits(&online), cpu_online(cpu) && m->cpus[cpu].domain >= 0);
	return cpumap_print_to_pagebuf(true, buf, &online);
}

static struct text_file *add_file(struct model *m, const char *path, const char *text)
{
	struct text_file *file = kzalloc(sizeof(*file), GFP_KERNEL | __GFP_NOFAIL);
	const char *slash = strchr(path, '/');
	int folder = 0;

	for (int i = 1; slash && i < ARRAY_SIZE(folders); i++)
		if (!strncmp(path, folders[i], slash - path))
			folder = i;
	file->attr.attr.name = kstrdup(slash ? slash + 1 : path, GFP_KERNEL);
	file->attr.attr.mode = 0444;
	file->attr.show = show_text;
	file->text = kstrdup(text, GFP_KERNEL);
	if (m->n_files[folder] < MAX_FILES - 1)
		m->files[folder][m->n_files[folder]++] = &file->attr.attr;
	return file;
}

static int publish(struct model *m)
{
	int n = 0, cpu, error;

	if (!m->chip_parent && m->kind != CORE && m->kind != MSR)
		add_file(m, is_shared(m) ? "cpumask" : "cpus", "")->attr.show = show_cpus;
	for (int i = 0; i < ARRAY_SIZE(folders); i++) {
		m->groups[i] = (struct attribute_group){ .name = folders[i], .attrs = m->files[i] };
		if (m->n_files[i])
			m->group_list[n++] = &m->groups[i];
	}
	if (m->chip_parent)
		return PTR_ERR_OR_ZERO(
			hwmon_device_register_with_groups(m->chip_parent, m->name, NULL, m->group_list));
	m->pmu = (struct pmu){
		.module = THIS_MODULE,
		.attr_groups = m->group_list,
		.task_ctx_nr = is_core(m)   ? perf_hw_context :
			       is_shared(m) ? perf_invalid_context :
					      perf_sw_context,
		.capabilities = is_core(m) ? 0 : PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT,
		.event_init = model_init,
		.add = model_add,
		.del = model_del,
		.start = model_start,
		.stop = model_stop,
		.read = model_read,
		.pmu_disable = freeze,
		.pmu_enable = thaw,
		.start_txn = begin_group,
		.commit_txn = commit_group,
		.cancel_txn = thaw,
	};
	if (m->kind == HYBRID_BIG || m->kind == HYBRID_SMALL) {
		m->pmu.capabilities |= PERF_PMU_CAP_EXTENDED_HW_TYPE;
		m->pmu.filter = other_core_type;
	}
	error = perf_pmu_register(&m->pmu, m->name, m->kind <= HYBRID_BIG ? PERF_TYPE_RAW : -1);
	if (error)
		return error;
	list_add_tail(&m->node, &models);
	for_each_online_cpu(cpu) if (is_shared(m) && m->cpus[cpu].domain >= 0 && owner_of(m, cpu) < 0)
		cpumask_set_cpu(cpu, &m->owners);
	return 0;
}

static char *word(char **line)
{
	return strsep(line, " ") ?: "";
}
static u64 number(char **line)
{
	return simple_strtoull(word(line), NULL, 0);
}

static struct model *new_model(const char *name)
{
	struct model *m = kvzalloc(sizeof(*m), GFP_KERNEL | __GFP_NOFAIL);

	m->name = kstrdup(name, GFP_KERNEL);
	m->cpus = kvcalloc(nr_cpu_ids, sizeof(*m->cpus), GFP_KERNEL | __GFP_NOFAIL);
	m->user = 1000;
	m->keep = U64_MAX;
	return m;
}

static struct model *select_pmu(char *line)
{
	char *name = word(&line);
	struct model *m;

	list_for_each_entry(m, &models, node) if (!strcmp(m->name, name)) return m;
	m = new_model(name);
	m->kind = match_string(kinds, ARRAY_SIZE(kinds), word(&line));
	m->counters = number(&line);
	for (int cpu = 0; cpu < nr_cpu_ids; cpu++)
		m->cpus[cpu].domain = simple_strtol(word(&line), NULL, 0);
	return m;
}

static struct model *new_chip(char *line)
{
	struct model *m = new_model(word(&line));
	bool on_pci = !strcmp(word(&line), "pci");
	int id = number(&line);

	m->chip_parent = on_pci ? &pci_get_domain_bus_and_slot(0, 0, id)->dev :
				  &platform_device_register_simple(m->name, id, NULL, 0)->dev;
	return m;
}

/* A source given again keeps its count and changes its rate. */
static int set_source(struct model *m, char *line)
{
	u64 mask = number(&line), value = number(&line), counters = number(&line);
	u64 filter = number(&line), now;
	struct source *s = m->sources;
	unsigned long flags;

	while (s < m->sources + m->n_sources && (s->mask != mask || s->value != value))
		s++;
	if (s == m->sources + MAX_SOURCES)
		return -ENOSPC;
	if (!s->ramps) {
		*s = (struct source){ mask, value, counters, filter,
				      kcalloc(nr_cpu_ids, sizeof(struct ramp), GFP_KERNEL | __GFP_NOFAIL) };
		m->n_sources++;
	}
	write_seqlock_irqsave(&ramps_lock, flags);
	now = ktime_get_mono_fast_ns();
	for (struct ramp *r = s->ramps; r < s->ramps + nr_cpu_ids; r++)
		*r = (struct ramp){ .rate = number(&line), .base = ramp_at(r, now), .since = now };
	write_sequnlock_irqrestore(&ramps_lock, flags);
	return 0;
}

static int obey(char *line)
{
	static struct model *m;
	char *verb = word(&line);

	if (!strcmp(verb, "pmu")) {
		m = select_pmu(line);
	} else if (!strcmp(verb, "hwmon")) {
		m = new_chip(line);
	} else if (!m) {
		return -EINVAL;
	} else if (!strcmp(verb, "file")) {
		char *path = word(&line);

		add_file(m, path, line ?: "");
	} else if (!strcmp(verb, "generic") && m->n_generic < ARRAY_SIZE(m->generic)) {
		m->generic[m->n_generic].type = number(&line);
		m->generic[m->n_generic].config = number(&line);
		m->generic[m->n_generic++].raw = number(&line);
	} else if (!strcmp(verb, "shares")) {
		m->user = number(&line);
		m->kernel = number(&line);
		m->guest = number(&line);
	} else if (!strcmp(verb, "keep")) {
		m->keep = number(&line);
	} else if (!strcmp(verb, "held")) {
		m->held = number(&line);
	} else if (!strcmp(verb, "halving")) {
		m->halving_mask = number(&line);
		m->halving_value = number(&line);
	} else if (!strcmp(verb, "source")) {
		return set_source(m, line);
	} else {
		return strcmp(verb, "publish") ? -EINVAL : publish(m);
	}
	return 0;
}

/* Takes one line a call; writers resume after a short write. */
static ssize_t control_write(struct file *file, const char __user *text, size_t size, loff_t *at)
{
	static char line[8192];
	char *end;
	int error;

	size = min(size, sizeof(line) - 1);
	if (copy_from_user(line, text, size))
		return -EFAULT;
	end = memchr(line, '\n', size);
	if (!end)
		return -EINVAL;
	*end = '\0';
	error = obey(line);
	return error ?: end - line + 1;
}

static int control_show(struct seq_file *out, void *unused)
{
	seq_printf(out, "open %d\nrefused %d\n", atomic_read(&open_events), atomic_read(&refusals));
	return 0;
}

static int control_open(struct inode *inode, struct file *file)
{
	return single_open(file, control_show, NULL);
}

static const struct proc_ops control = {
	.proc_open = control_open,
	.proc_read = seq_read,
	.proc_write = control_write,
	.proc_release = single_release,
};

static int __init modelpmu_init(void)
{
	struct kprobe unexported = { .symbol_name = "perf_event_overflow" };
	int error = register_kprobe(&unexported);

	if (error)
		return error;
	report_overflow = (void *)unexported.addr;
	unregister_kprobe(&unexported);
	proc_create("modelpmu", 0644, NULL, &control);
	return cpuhp_setup_state_nocalls(CPUHP_AP_PERF_X86_UNCORE_ONLINE, "modelpmu", cpu_arrives,
					 cpu_leaves);
}
module_init(modelpmu_init);
MODULE_DESCRIPTION("Modelled performance counters for an emulated guest");
MODULE_LICENSE("GPL");
