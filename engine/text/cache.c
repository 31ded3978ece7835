#include "cache.h"

#include <libavutil/error.h>
#include <libavutil/mem.h>

int cache_add(Cache **cache, const void *entry, size_t size, int (*compare)(const void *a, const void *b))
{
    void *kept = av_memdup(entry, size);
    Cache *node = kept ? av_tree_node_alloc() : NULL;
    if (!node) {
        av_free(kept);
        return AVERROR(ENOMEM);
    }
    av_tree_insert(cache, kept, compare, &node);
    return 0;
}

static int free_entry(void *unused, void *entry)
{
    (void)unused;
    av_free(entry);
    return 0;
}

void cache_clear(Cache **cache)
{
    av_tree_enumerate(*cache, NULL, NULL, free_entry);
    av_tree_destroy(*cache);
    *cache = NULL;
}
