#include "masks.h"

#include <string.h>

#include <libavutil/imgutils.h>

#include "hwctx/pool.h"

#define PREAMBLE (SOLID_MASK_OFFSET + GPU_MAX_SIDE)
#define FIRST_BUFFER (2 << 20)
#define ALWAYS_KEPT (7 << 20)

static int write_preamble(MaskStore *store)
{
    if (store->bytes.count)
        return 0;
    uint8_t *bytes = list_add(&store->bytes, PREAMBLE, 1);
    if (!bytes)
        return AVERROR(ENOMEM);
    bytes[0] = 0;
    memset(bytes + SOLID_MASK_OFFSET, UINT8_MAX, GPU_MAX_SIDE);
    return 0;
}

int masks_add(MaskStore *store, const uint8_t *pixels, ptrdiff_t pitch, Mask *mask)
{
    const size_t size = (size_t)mask->width * mask->height;
    uint8_t *bytes;
    if (write_preamble(store) < 0 || store->bytes.count + size > INT_MAX || !(bytes = list_add(&store->bytes, size, 1)))
        return AVERROR(ENOMEM);
    mask->offset = (uint32_t)(store->bytes.count - size);
    if (size)
        av_image_copy_plane(bytes, mask->width, pixels, (int)pitch, mask->width, mask->height);
    return 0;
}

bool masks_match(const MaskStore *store, const uint8_t *pixels, ptrdiff_t pitch, const Mask *mask)
{
    const uint8_t *stored = (const uint8_t *)store->bytes.items + mask->offset;
    for (int y = 0; y < mask->height; y++) {
        if (memcmp(stored + (size_t)y * mask->width, pixels + y * pitch, mask->width) != 0)
            return false;
    }
    return true;
}

bool masks_are_mostly_unused(const MaskStore *store, size_t in_use)
{
    return store->bytes.count > FFMAX(ALWAYS_KEPT, 4 * in_use);
}

void masks_forget(MaskStore *store)
{
    store->bytes.count = FFMIN(store->bytes.count, PREAMBLE);
    store->sent = FFMIN(store->sent, PREAMBLE);
}

int masks_send(MaskStore *store, GpuStream *stream)
{
    int status = write_preamble(store);
    const size_t size = store->bytes.count;
    if (status >= 0 && size > store->buffer.size) {
        store->sent = 0;
        status = gpu_buffer_reserve(stream, &store->buffer, FFMAX(2 * size, FIRST_BUFFER));
    }
    if (status < 0 || store->sent == size)
        return status;
    GpuBuffer rest = {store->buffer.address + store->sent, size - store->sent};
    status = gpu_buffer_write(stream, &rest, (const uint8_t *)store->bytes.items + store->sent, rest.size);
    if (status >= 0)
        store->sent = size;
    return status;
}

void masks_free(MaskStore *store, GpuStream *stream)
{
    list_free(&store->bytes);
    gpu_buffer_free(stream, &store->buffer);
    store->sent = 0;
}
