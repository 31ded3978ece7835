/* What the emulator and a kernel compiled for the host know of each other. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EMULATED_REGION_CACHE 64

typedef struct EmulatedRegion {
    uint64_t begin, end;
} EmulatedRegion;

typedef struct EmulatedThread {
    int thread_x, thread_y, block_x, block_y, block_z, block_width, block_height, grid_width, grid_height;
    /* Allocations that passed check_access(), by a hash of the address. */
    EmulatedRegion allowed[EMULATED_REGION_CACHE];

    bool (*check_access)(uint64_t address, size_t size, bool write);
    void *(*shared_memory)(const void *declaration, size_t size);
    void (*barrier)(void);
    uint32_t (*shuffle)(uint32_t value, int lane);
    uint32_t (*vote)(bool condition);
    void *(*allocate)(size_t size);
    void (*release)(void *memory);
    /* Waits for the whole warp, then calls `operation` once, with what each lane passed. */
    void (*as_a_warp)(void *operands, void (*operation)(void *const *lanes));
} EmulatedThread;

static inline size_t emulated_region_slot(uint64_t address)
{
    return (address >> 12) % EMULATED_REGION_CACHE;
}

/* The emulator finds a module's kernel NAME as the exported symbol cuvf_emulated_NAME. */
typedef struct EmulatedKernel {
    void (*run)(EmulatedThread *thread, const void *params);
    size_t params_size;
    int max_threads;
} EmulatedKernel;
