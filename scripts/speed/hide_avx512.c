// With LD_PRELOAD, the CPU reports nothing newer than AVX2. ONNX Runtime has no setting for that.
// Linux makes each CPUID instruction fault, and the signal handler emulates it.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static void emulate_cpuid(int signal_number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (*(unsigned short *)registers[REG_RIP] != 0xa20f) abort();  // A segmentation fault that is not from CPUID.
    unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX], eax, ebx, ecx, edx;
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 1);
    __cpuid_count(leaf, subleaf, eax, ebx, ecx, edx);
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0);
    if (leaf == 7 && subleaf == 0) ebx &= ~0xdc230000, ecx &= ~0x5842, edx &= ~0x3c0010c;  // AVX-512 and AMX.
    if (leaf == 7 && subleaf == 1) eax = edx = 0;  // VNNI and bf16.
    registers[REG_RAX] = eax, registers[REG_RBX] = ebx;
    registers[REG_RCX] = ecx, registers[REG_RDX] = edx;
    registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void install_cpuid_handler(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = emulate_cpuid, .sa_flags = SA_SIGINFO}, NULL);
    if (syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0)) {
        perror("arch_prctl(ARCH_SET_CPUID): CPUID faulting is unavailable");
        exit(1);
    }
}
