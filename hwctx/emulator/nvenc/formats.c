/* Buffer formats, and where their planes lie. */
#include "encoder.h"

/* Headers before 13.0 lack these. */
enum { FORMAT_NV16 = 0x40000001, FORMAT_P210 = 0x40000002 };

static const Format formats[] = {
    {NV_ENC_BUFFER_FORMAT_NV12, "nv12", 1, 2, 1, false},
    {NV_ENC_BUFFER_FORMAT_YV12, "yuv420p", 1, 3, 1, false},
    {NV_ENC_BUFFER_FORMAT_YUV420_10BIT, "p010le", 2, 2, 1, true},
    {FORMAT_NV16, "nv16", 1, 2, 2, false},
    {FORMAT_P210, "p210le", 2, 2, 2, true},
    {NV_ENC_BUFFER_FORMAT_YUV444, "yuv444p", 1, 3, 3, false},
    {NV_ENC_BUFFER_FORMAT_YUV444_10BIT, "yuv444p16le", 2, 3, 3, true},
    {NV_ENC_BUFFER_FORMAT_ARGB, "bgra", 4, 1, 0, false},
    {NV_ENC_BUFFER_FORMAT_ABGR, "rgba", 4, 1, 0, false},
    {NV_ENC_BUFFER_FORMAT_ARGB10, "x2rgb10le", 4, 1, 0, true},
    {NV_ENC_BUFFER_FORMAT_ABGR10, "x2bgr10le", 4, 1, 0, true},
};

const Format *format_find(uint32_t code)
{
    for (size_t i = 0; i < sizeof(formats) / sizeof(*formats); i++) {
        if (formats[i].code == code)
            return &formats[i];
    }
    return NULL;
}

static size_t half(size_t count)
{
    return (count + 1) / 2;
}

Plane surface_plane(const Surface *surface, int index, size_t width, size_t height)
{
    const Format *format = surface->format;
    const size_t luma_bytes = surface->pitch * surface->height;
    if (index == 0 || format->chroma == 3)
        return (Plane){index * luma_bytes, surface->pitch, width * format->sample_bytes, height};
    const size_t rows = format->chroma == 1 ? half(height) : height;
    if (format->planes == 2)
        return (Plane){luma_bytes, surface->pitch, 2 * half(width) * format->sample_bytes, rows};
    /* V lies before U. */
    const size_t pitch = surface->pitch / 2;
    return (Plane){luma_bytes + (index == 1 ? pitch * half(surface->height) : 0), pitch, half(width), rows};
}

size_t surface_bytes(const Surface *surface)
{
    size_t bytes = 0;
    for (int i = 0; i < surface->format->planes; i++) {
        const Plane plane = surface_plane(surface, i, surface->width, surface->height);
        const size_t end = plane.offset + plane.pitch * plane.rows;
        bytes = end > bytes ? end : bytes;
    }
    return bytes;
}
