/* Entries that start with their key. A cache starts as NULL, and av_tree_find() looks an entry up. */
#pragma once

#include <stddef.h>

#include <libavutil/tree.h>

typedef struct AVTreeNode Cache;

/* Keeps a copy of an entry whose key is new. */
int cache_add(Cache **cache, const void *entry, size_t size, int (*compare)(const void *a, const void *b));

void cache_clear(Cache **cache);
