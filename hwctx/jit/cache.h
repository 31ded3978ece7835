/* Compiled kernels on disk, for each user. A cache that cannot be used only costs time. */
#pragma once

#include <stdint.h>

#include "compiler.h"

#define DIGEST_BYTES 32

typedef struct CacheKey {
    uint8_t digest[DIGEST_BYTES];
    bool known; /* false if it cannot be told what the source includes */
} CacheKey;

/* Covers the source, the headers beside it, cuvf's own and the target. All three return 0 or AVERROR(ENOMEM). */
int cache_key(CacheKey *key, const Source *source, GpuTarget target);

/* Leaves the image empty if there is none, or only a damaged one. */
int cache_find(const CacheKey *key, Bytes *image);

int cache_store(const CacheKey *key, const Bytes *image, void *log);
