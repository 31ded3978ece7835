#include "fiber.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "emulator.h"

#define STACK_BYTES ((size_t)256 << 10)

static uint8_t *new_stack(void)
{
    uint8_t *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
        complain(DRIVER_OUT_OF_MEMORY, "out of host memory");
        abort();
    }
    mprotect(stack, 4096, PROT_NONE);
    return stack;
}

#ifdef __x86_64__

/* swapcontext() makes a system call, which would take most of the emulator's time. */
struct Fiber {
    void *top; /* of its stack, while it is parked */
};

__asm__(".pushsection .text\n"
        ".globl fiber_switch\n"
        ".hidden fiber_switch\n"
        ".type fiber_switch, @function\n"
        "fiber_switch:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov (%rsi), %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".popsection\n");

Fiber *fiber_create(void (*body)(void))
{
    enum { SAVED_REGISTERS = 6 };
    static size_t created;
    /* Stacks that all began at one offset in their pages would fight over a few cache lines. */
    uintptr_t *top = (uintptr_t *)(new_stack() + STACK_BYTES - created++ % 64 * 1088);
    top[-2] = (uintptr_t)body;
    Fiber *fiber = must_allocate(sizeof(*fiber));
    fiber->top = top - 2 - SAVED_REGISTERS;
    return fiber;
}

#else

#include <ucontext.h>

struct Fiber {
    ucontext_t context;
};

Fiber *fiber_create(void (*body)(void))
{
    Fiber *fiber = must_allocate(sizeof(*fiber));
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = new_stack(), .ss_size = STACK_BYTES};
    makecontext(&fiber->context, body, 0);
    return fiber;
}

void fiber_switch(Fiber *from, Fiber *to)
{
    swapcontext(&from->context, &to->context);
}

#endif

static Fiber host;
Fiber *const host_fiber = &host;

/* The stack stays mapped, since a sanitizer may still have marks on it. */
void fiber_abandon(Fiber *from, Fiber *to)
{
    static Fiber forgotten;
    free(from);
    fiber_switch(&forgotten, to);
}
