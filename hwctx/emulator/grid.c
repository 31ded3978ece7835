/* Runs a kernel, a block at a time. Each thread runs until it ends or has to wait for others. */
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "emulator.h"
#include "fiber.h"

#define MAX_THREADS 1024
#define WARP 32
#define EVERY_LANE (-1)
#define SHARED_BYTES (48 << 10)
#define MAX_SHARED_ARRAYS 8
#define SHARED_GUARD_BYTES 256
#define SHARED_POISON 0xFF /* a NaN, as floats */

typedef enum State { READY, AT_BARRIER, AT_SHUFFLE, ENDED } State;

typedef struct Thread {
    Fiber *fiber;
    State state;
    int x, y;
    uint32_t offered, received;
    int lane;
    void *operands;
    void (*operation)(void *const *lanes); /* while it waits in as_a_warp() */
} Thread;

static const Launch *launch;
static EmulatedThread runtime;
static Thread threads[MAX_THREADS];
static Thread *running;

/* The lanes of a warp that have yet to take their turn, as indexes of `threads`. */
static struct {
    int next, end, step;
} turns;

/* A thread that ends without waiting hands its fiber to the next. */
static Fiber *idle_fibers[MAX_THREADS];
static int idle_count;

static struct {
    _Alignas(16) uint8_t memory[SHARED_BYTES + MAX_SHARED_ARRAYS * (SHARED_GUARD_BYTES + 16)];
    struct {
        const void *declaration;
        size_t offset, size;
    } arrays[MAX_SHARED_ARRAYS];
    int count;
    size_t used, declared;
} shared;

static void fault(int status, const char *what)
{
    if (!launch->context->fault)
        launch->context->fault = complain(status, "kernel %s, block (%d, %d), thread (%d, %d): %s", launch->name,
                                          runtime.block_x, runtime.block_y, runtime.thread_x, runtime.thread_y, what);
}

static bool check_access(uint64_t address, size_t size, bool write)
{
    const Allocation *allocation = allocation_at(address, size);
    if (!allocation) {
        fault(DRIVER_ILLEGAL_ADDRESS, write ? "write out of bounds" : "read out of bounds");
    } else if (allocation->object.kind == DEVICE_MEMORY && allocation->object.context != launch->context) {
        fault(DRIVER_ILLEGAL_ADDRESS, "access to memory of another context");
    } else if (address % size) {
        fault(DRIVER_MISALIGNED_ADDRESS, "misaligned access");
    } else {
        const uint64_t begin = (uint64_t)allocation->data;
        runtime.allowed[emulated_region_slot(address)] = (EmulatedRegion){begin, begin + allocation->size};
        return true;
    }
    return false;
}

static void *shared_memory(const void *declaration, size_t size)
{
    for (int i = 0; i < shared.count; i++) {
        if (shared.arrays[i].declaration == declaration)
            return shared.memory + shared.arrays[i].offset;
    }
    if (shared.count == MAX_SHARED_ARRAYS || shared.declared + size > SHARED_BYTES) {
        fault(DRIVER_LAUNCH_FAILED, "too much shared memory");
        return shared.memory;
    }
    uint8_t *array = memset(shared.memory + shared.used, SHARED_POISON, size + SHARED_GUARD_BYTES);
    shared.arrays[shared.count].declaration = declaration;
    shared.arrays[shared.count].offset = shared.used;
    shared.arrays[shared.count++].size = size;
    shared.declared += size;
    shared.used += (size + SHARED_GUARD_BYTES + 15) / 16 * 16;
    return array;
}

static void release_shared_memory(void)
{
    for (int i = 0; i < shared.count; i++) {
        const uint8_t *guard = shared.memory + shared.arrays[i].offset + shared.arrays[i].size;
        if (guard[0] != SHARED_POISON || memcmp(guard, guard + 1, SHARED_GUARD_BYTES - 1) != 0)
            fault(DRIVER_ILLEGAL_ADDRESS, "write past a shared array");
    }
    shared.count = 0;
    shared.used = shared.declared = 0;
}

static void fiber_body(void);

/* Makes the warp's next ready lane the running one, and returns its fiber, or the host's after the last. */
static inline Fiber *next_turn(void)
{
    while (turns.next != turns.end) {
        running = &threads[turns.next];
        turns.next += turns.step;
        if (running->state != READY)
            continue;
        runtime.thread_x = running->x;
        runtime.thread_y = running->y;
        if (!running->fiber)
            running->fiber = idle_count ? idle_fibers[--idle_count] : fiber_create(fiber_body);
        return running->fiber;
    }
    return host_fiber;
}

/* A lane switches straight to the next. That one is parked in the same calls, so the CPU predicts their returns, which
 * is several times as fast as a way through the host's fiber. */
static inline void stop(State state)
{
    Fiber *own = running->fiber;
    running->state = state;
    if (state == ENDED) {
        idle_fibers[idle_count++] = own;
        running->fiber = NULL;
    }
    Fiber *next = next_turn();
    if (next != own)
        fiber_switch(own, next);
}

static void barrier(void)
{
    stop(AT_BARRIER);
}

static uint32_t shuffle(uint32_t value, int lane)
{
    running->offered = value;
    running->lane = lane & (WARP - 1);
    stop(AT_SHUFFLE);
    return running->received;
}

static uint32_t vote(bool condition)
{
    running->offered = condition;
    running->lane = EVERY_LANE;
    stop(AT_SHUFFLE);
    return running->received;
}

static void as_a_warp(void *operands, void (*operation)(void *const *lanes))
{
    running->operands = operands;
    running->operation = operation;
    stop(AT_SHUFFLE);
    running->operation = NULL;
}

static void *allocate(size_t size)
{
    return heap_allocate(&launch->context->heap, size);
}

static void release(void *memory)
{
    if (memory && !heap_release(&launch->context->heap, memory))
        fault(DRIVER_ILLEGAL_ADDRESS, "free() of what malloc() did not give");
}

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE};
#define CRASH_SIGNALS (sizeof(crash_signals) / sizeof(*crash_signals))
static struct sigaction usual_actions[CRASH_SIGNALS];
static pthread_t runner;

static void restore_signals(void)
{
    for (size_t i = 0; i < CRASH_SIGNALS; i++)
        sigaction(crash_signals[i], &usual_actions[i], NULL);
}

/* Another thread's crash is not ours: it happens again on return, with its usual outcome. */
static void crashed(int number)
{
    if (!pthread_equal(pthread_self(), runner)) {
        restore_signals();
        return;
    }
    fault(number == SIGSEGV || number == SIGBUS ? DRIVER_ILLEGAL_ADDRESS : DRIVER_LAUNCH_FAILED, strsignal(number));
    Fiber *own = running->fiber;
    running->state = ENDED;
    running->fiber = NULL;
    fiber_abandon(own, next_turn());
}

static void catch_crashes(void)
{
    const struct sigaction action = {.sa_handler = crashed, .sa_flags = SA_NODEFER};
    runner = pthread_self();
    for (size_t i = 0; i < CRASH_SIGNALS; i++)
        sigaction(crash_signals[i], &action, &usual_actions[i]);
}

static void fiber_body(void)
{
    for (;;) {
        if (!launch->context->fault)
            launch->kernel->run(&runtime, launch->params);
        stop(ENDED);
    }
}

static void operate(const Thread *warp)
{
    void *lanes[WARP];
    for (int i = 0; i < WARP; i++) {
        if (warp[i].operation != warp->operation) {
            fault(DRIVER_LAUNCH_FAILED, "a warp's lanes reached different matrix operations");
            return;
        }
        lanes[i] = warp[i].operands;
    }
    warp->operation(lanes);
}

/* Returns whether any of the warp's threads was waiting to shuffle. */
static bool complete_shuffle(Thread *warp, int size)
{
    int waiting = 0;
    uint32_t votes = 0;
    for (int i = 0; i < size; i++) {
        waiting += warp[i].state == AT_SHUFFLE;
        votes |= (warp[i].offered & 1) << i;
    }
    if (waiting && waiting < WARP)
        fault(DRIVER_LAUNCH_FAILED, "only part of a warp reached a shuffle or vote");
    else if (waiting && warp->operation)
        operate(warp);
    for (int i = 0; waiting && i < size; i++) {
        if (warp[i].state == AT_SHUFFLE) {
            warp[i].received = warp[i].lane == EVERY_LANE ? votes : warp[warp[i].lane].offered;
            warp[i].state = READY;
        }
    }
    return waiting;
}

/* Blocks take turns to run their threads backwards, so that a missing barrier shows whichever way it points. */
static void run_block(bool backwards)
{
    const int count = launch->block_x * launch->block_y;
    const int warps = (count + WARP - 1) / WARP;
    for (int i = 0; i < count; i++)
        threads[i].state = READY;

    for (bool waiting = true; waiting;) {
        for (int step = 0; step < warps; step++) {
            const int first = (backwards ? warps - 1 - step : step) * WARP;
            const int size = count - first < WARP ? count - first : WARP;
            do {
                turns.step = backwards ? -1 : 1;
                turns.next = backwards ? first + size - 1 : first;
                turns.end = turns.next + size * turns.step;
                Fiber *next = next_turn();
                if (next != host_fiber)
                    fiber_switch(host_fiber, next);
            } while (complete_shuffle(threads + first, size));
        }
        waiting = false;
        for (int i = 0; i < count; i++) {
            if (threads[i].state == AT_BARRIER) {
                threads[i].state = READY;
                waiting = true;
            }
        }
    }
    release_shared_memory();
}

void run_grid(void *queued)
{
    launch = queued;
    runtime = (EmulatedThread){.block_width = launch->block_x,
                               .block_height = launch->block_y,
                               .grid_width = launch->grid_x,
                               .grid_height = launch->grid_y,
                               .check_access = check_access,
                               .shared_memory = shared_memory,
                               .barrier = barrier,
                               .shuffle = shuffle,
                               .vote = vote,
                               .allocate = allocate,
                               .release = release,
                               .as_a_warp = as_a_warp};
    for (int i = 0; i < launch->block_x * launch->block_y; i++) {
        threads[i].x = i % launch->block_x;
        threads[i].y = i / launch->block_x;
    }
    if (launch->unchecked)
        catch_crashes();
    for (runtime.block_z = 0; runtime.block_z < launch->grid_z; runtime.block_z++) {
        for (runtime.block_y = 0; runtime.block_y < launch->grid_y; runtime.block_y++) {
            for (runtime.block_x = 0; runtime.block_x < launch->grid_x && !launch->context->fault; runtime.block_x++)
                run_block((runtime.block_x + runtime.block_y) % 2);
        }
    }
    if (!launch->unchecked)
        return;
    restore_signals();
    const size_t overrun = isolated_find_overrun();
    if (overrun && !launch->context->fault)
        launch->context->fault = complain(DRIVER_ILLEGAL_ADDRESS, "kernel %s: write outside an allocation of %zu bytes",
                                          launch->name, overrun);
}
