#include "list.h"

#include <libavutil/macros.h>
#include <libavutil/mem.h>

#define FIRST_CAPACITY 1024

void *list_add(List *list, size_t count, size_t item_size)
{
    const size_t needed = (list->count + count) * item_size;
    if (needed > list->capacity || !list->items) {
        const size_t capacity = FFMAX3(needed, 2 * list->capacity, FIRST_CAPACITY);
        void *grown = av_realloc_array(list->items, capacity, 1);
        if (!grown)
            return NULL;
        list->items = grown;
        list->capacity = capacity;
    }
    list->count += count;
    return (char *)list->items + needed - count * item_size;
}

void list_free(List *list)
{
    av_free(list->items);
    *list = (List){0};
}
