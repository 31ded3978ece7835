/* Coverage bitmaps, kept on the host and mirrored on the GPU. Each is sent once. */
#pragma once

#include "hwctx/memory.h"
#include "list.h"

/* A row of full coverage, as wide as any picture, starts here. */
#define SOLID_MASK_OFFSET 1

typedef struct Mask {
    uint32_t offset; /* rows follow each other with no gap */
    int width, height;
} Mask;

/* Starts zeroed. */
typedef struct MaskStore {
    List bytes;
    size_t sent;
    GpuBuffer buffer;
} MaskStore;

/* Stores the pixels for a mask whose size is set. */
int masks_add(MaskStore *store, const uint8_t *pixels, ptrdiff_t pitch, Mask *mask);

bool masks_match(const MaskStore *store, const uint8_t *pixels, ptrdiff_t pitch, const Mask *mask);

/* Whether they far exceed the bytes in use. */
bool masks_are_mostly_unused(const MaskStore *store, size_t in_use);

void masks_forget(MaskStore *store);

/* Between gpu_begin() and gpu_end(): sends what the GPU lacks. */
int masks_send(MaskStore *store, GpuStream *stream);

void masks_free(MaskStore *store, GpuStream *stream);
