/* Memory that a user's kernel may overrun. Such a kernel uses plain pointers, so the memory lies between pages that
 * fault, and what is left of its own pages is checked after each launch. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "emulator.h"

/* A kernel that has the size wrong strays by whole rows at a time. */
#define MOAT_BYTES ((size_t)16 << 20)
#define GUARD 0x5C

typedef struct Island {
    LIST_ENTRY(Island) link;
    uint8_t *first_page, *data, *data_end, *end;
} Island;

static LIST_HEAD(, Island) islands;

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

uint8_t *isolated_allocate(size_t size)
{
    const size_t span = round_up(size, sysconf(_SC_PAGESIZE));
    uint8_t *mapping = mmap(NULL, span + 2 * MOAT_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    uint8_t *first_page = mapping + MOAT_BYTES;
    if (mprotect(first_page, span, PROT_READ | PROT_WRITE)) {
        munmap(mapping, span + 2 * MOAT_BYTES);
        return NULL;
    }
    uint8_t *data = first_page + span - round_up(size, TEXTURE_ALIGNMENT);
    Island *island = must_allocate(sizeof(*island));
    *island = (Island){.first_page = first_page, .data = data, .data_end = data + size, .end = first_page + span};
    memset(first_page, GUARD, data - first_page);
    memset(data, POISON, size);
    memset(island->data_end, GUARD, island->end - island->data_end);
    LIST_INSERT_HEAD(&islands, island, link);
    return data;
}

static bool restore_guard(uint8_t *begin, const uint8_t *end)
{
    const size_t size = end - begin;
    const bool was_damaged = size && (*begin != GUARD || memcmp(begin, begin + 1, size - 1) != 0);
    if (was_damaged)
        memset(begin, GUARD, size);
    return was_damaged;
}

static bool was_overrun(const Island *island)
{
    const bool before = restore_guard(island->first_page, island->data);
    return restore_guard(island->data_end, island->end) || before;
}

size_t isolated_find_overrun(void)
{
    size_t size = 0;
    for (const Island *island = LIST_FIRST(&islands); island; island = LIST_NEXT(island, link))
        size = was_overrun(island) ? (size_t)(island->data_end - island->data) : size;
    return size;
}

bool isolated_release(const uint8_t *data)
{
    Island *island = LIST_FIRST(&islands);
    while (island && island->data != data)
        island = LIST_NEXT(island, link);
    if (!island)
        return false;
    if (was_overrun(island))
        complain(0, "something wrote outside an allocation of %td bytes", island->data_end - data);
    LIST_REMOVE(island, link);
    munmap(island->first_page - MOAT_BYTES, island->end - island->first_page + 2 * MOAT_BYTES);
    free(island);
    return true;
}
