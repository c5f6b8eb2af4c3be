/*
 * Preloaded into Intel's pcm in the guest. QEMU answers CPUID leaf 0xA (counter geometry) with zeros,
 * which pcm refuses. Each such CPUID in the loaded program becomes a trap that gives a real answer.
 */
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

static void answer(int signal_number, siginfo_t *info, void *context)
{
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

	(void)signal_number, (void)info;
	registers[REG_RAX] = 0x07300404; /* version 4; four general counters of 48 bits */
	registers[REG_RBX] = registers[REG_RCX] = 0;
	registers[REG_RDX] = 0x603; /* three fixed counters of 48 bits */
	registers[REG_RIP] += 2;
}

static int plant_traps(struct dl_phdr_info *program, size_t size, void *unused)
{
	static const char ask[] = "\xb8\x0a\0\0\0\x0f\xa2"; /* mov $0xa,%eax; cpuid */

	(void)size, (void)unused;
	for (const ElfW(Phdr) *p = program->dlpi_phdr; p < program->dlpi_phdr + program->dlpi_phnum; p++) {
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers */
		char *at = (char *)(program->dlpi_addr + p->p_vaddr), *end = at + p->p_memsz;

		if (p->p_type != PT_LOAD || !(p->p_flags & PF_X))
			continue;
		mprotect(at, p->p_memsz, PROT_READ | PROT_WRITE | PROT_EXEC);
		while ((at = memmem(at, end - at, ask, sizeof ask - 1)))
			at[6] = 0x0b; /* ud2 */
	}
	return 1;
}

__attribute__((constructor)) static void start(void)
{
	sigaction(SIGILL, &(struct sigaction){ .sa_sigaction = answer, .sa_flags = SA_SIGINFO }, NULL);
	dl_iterate_phdr(plant_traps, NULL);
}
