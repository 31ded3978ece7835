/* Textures over pitched memory: 8- or 16-bit samples read as 0 to 1, clamped, at pixel coordinates. */
#include <math.h>

#include "emulator.h"

#define PITCH_ALIGNMENT 32

typedef struct Texture {
    Object object;
    const uint8_t *data;
    size_t pitch;
    int width, height, channels, bytes;
    bool linear;
} Texture;

static double fetch(const Texture *texture, int x, int y, int channel)
{
    x = x < 0 ? 0 : x < texture->width ? x : texture->width - 1;
    y = y < 0 ? 0 : y < texture->height ? y : texture->height - 1;
    const uint8_t *sample =
        texture->data + y * texture->pitch + (size_t)(x * texture->channels + channel) * texture->bytes;
    return texture->bytes == 1 ? sample[0] / 255.0 : (sample[0] | sample[1] << 8) / 65535.0;
}

/* The hardware keeps eight bits of the fraction. */
static double split(const Texture *texture, float position, int *index)
{
    const double start = texture->linear ? position - 0.5 : position;
    *index = (int)floor(start);
    return texture->linear ? round((start - *index) * 256) / 256 : 0;
}

bool texture_sample(const Context *context, uint64_t handle, float x, float y, float *texel)
{
    const Texture *texture = object_find(TEXTURE, (void *)handle);
    if (!texture || texture->object.context != context || !allocation_at((uint64_t)texture->data, 1))
        return false;
    int left;
    int top;
    const double across = split(texture, x, &left);
    const double down = split(texture, y, &top);
    for (int channel = 0; channel < texture->channels; channel++) {
        double sum = 0;
        for (int corner = 0; corner < 4; corner++)
            sum += (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down) *
                   fetch(texture, left + corner % 2, top + corner / 2, channel);
        texel[channel] = (float)sum;
    }
    return true;
}

static int create(CUtexObject *handle, const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *sampling)
{
    const CUarray_format format = resource->res.pitch2D.format;
    if (resource->resType != CU_RESOURCE_TYPE_PITCH2D || sampling->flags ||
        (format != CU_AD_FORMAT_UNSIGNED_INT8 && format != CU_AD_FORMAT_UNSIGNED_INT16))
        return complain(DRIVER_NOT_SUPPORTED, "this kind of texture is not emulated");

    Texture wanted = {.data = (const uint8_t *)resource->res.pitch2D.devPtr,
                      .pitch = resource->res.pitch2D.pitchInBytes,
                      .width = (int)resource->res.pitch2D.width,
                      .height = (int)resource->res.pitch2D.height,
                      .channels = (int)resource->res.pitch2D.numChannels,
                      .bytes = format == CU_AD_FORMAT_UNSIGNED_INT8 ? 1 : 2,
                      .linear = sampling->filterMode == CU_TR_FILTER_MODE_LINEAR};
    const size_t size = (wanted.height - 1) * wanted.pitch + (size_t)wanted.width * wanted.channels * wanted.bytes;
    if ((uintptr_t)wanted.data % TEXTURE_ALIGNMENT || wanted.pitch % PITCH_ALIGNMENT || wanted.channels > 4 ||
        !allocation_at((uint64_t)wanted.data, size))
        return complain(DRIVER_INVALID_VALUE, "a texture is misaligned or outside any allocation");

    Texture *texture = object_create(TEXTURE, sizeof(*texture), current_context());
    wanted.object = texture->object;
    *texture = wanted;
    *handle = (CUtexObject)texture;
    return DRIVER_OK;
}

int cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *sampling,
                      const void *view)
{
    RETURN_CALL(NEEDS_CONTEXT, view ? DRIVER_NOT_SUPPORTED : create(texture, resource, sampling));
}

int cuTexObjectDestroy(CUtexObject texture)
{
    RETURN_CALL(FREES, object_release(TEXTURE, (void *)texture));
}
