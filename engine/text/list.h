/* An array that grows. It starts zeroed, and keeps its memory when `count` is set back. */
#pragma once

#include <stddef.h>

typedef struct List {
    void *items;
    size_t count;
    size_t capacity; /* in bytes */
} List;

/* Returns the first of `count` new items, which are not initialised, or NULL when out of memory. */
void *list_add(List *list, size_t count, size_t item_size);

void list_free(List *list);
