#include "canvas.h"

static bool has_colours_of(const Canvas *canvas, const Video *video)
{
    return canvas->video.transfer == video->transfer && canvas->video.primaries == video->primaries;
}

bool canvas_suits(const Canvas *canvas, const Video *video)
{
    return canvas->video.width == video->width && canvas->video.height == video->height &&
           has_colours_of(canvas, video);
}

bool canvas_clear(Canvas *canvas, const Video *video)
{
    const bool forgets =
        !has_colours_of(canvas, video) || masks_are_mostly_unused(&canvas->masks, canvas->mask_bytes_in_use);
    if (forgets)
        masks_forget(&canvas->masks);
    canvas->video = *video;
    canvas->marks.count = canvas->mask_bytes_in_use = 0;
    return forgets;
}

static Bounds intersection(Bounds a, Bounds b)
{
    return (Bounds){FFMAX(a.left, b.left), FFMAX(a.top, b.top), FFMIN(a.right, b.right), FFMIN(a.bottom, b.bottom)};
}

static int add_mark(Canvas *canvas, Bounds area, uint32_t origin, uint32_t pitch, TextInk ink, int plane)
{
    area = intersection(area, (Bounds){0, 0, canvas->video.width, canvas->video.height});
    if (area.left >= area.right || area.top >= area.bottom || !ink.rgba[ALPHA] || ink.opacity <= 0)
        return 0;
    Mark *mark = list_add(&canvas->marks, 1, sizeof(*mark));
    if (!mark)
        return AVERROR(ENOMEM);
    const Rect visible = {(int)area.left, (int)area.top, (int)(area.right - area.left), (int)(area.bottom - area.top)};
    *mark = (Mark){visible, origin, pitch, ink, plane};
    return 0;
}

int canvas_fill(Canvas *canvas, Bounds area, TextInk ink)
{
    return add_mark(canvas, area, SOLID_MASK_OFFSET, 0, ink, 0);
}

static int stamp_plane(Canvas *canvas, const Mask *mask, int64_t x, int64_t y, const Bounds *clip, TextInk ink,
                       int plane)
{
    const Bounds area = {x, y, x + mask->width, y + mask->height};
    const uint32_t origin = mask->offset + (uint32_t)(plane * mask->height - y) * mask->width - (uint32_t)x;
    canvas->mask_bytes_in_use += (size_t)mask->width * mask->height;
    return add_mark(canvas, clip ? intersection(area, *clip) : area, origin, mask->width, ink, plane);
}

int canvas_stamp(Canvas *canvas, const Mask *mask, int64_t x, int64_t y, const Bounds *clip, TextInk ink)
{
    return stamp_plane(canvas, mask, x, y, clip, ink, 0);
}

int canvas_add_picture(Canvas *canvas, uint8_t *planes, Mask *alpha, void *log)
{
    Mask all = {.width = alpha->width, .height = PICTURE_PLANES * alpha->height};
    int status = convert_picture(planes, (size_t)alpha->width * alpha->height, &canvas->video, log);
    if (status >= 0)
        status = masks_add(&canvas->masks, planes, all.width, &all);
    alpha->offset = all.offset;
    return status;
}

int canvas_stamp_picture(Canvas *canvas, const Mask *alpha, int64_t x, int64_t y, const Bounds *clip, TextInk ink)
{
    const TextInk black = {{0, 0, 0, ink.rgba[ALPHA]}, ink.opacity};
    int status = 0;
    for (int plane = 0; status >= 0 && plane < PICTURE_PLANES; plane++)
        status = stamp_plane(canvas, alpha, x, y, clip, black, plane);
    return status;
}

void canvas_free(Canvas *canvas, GpuStream *stream)
{
    masks_free(&canvas->masks, stream);
    gpu_buffer_free(stream, &canvas->sent_table);
    list_free(&canvas->marks);
    list_free(&canvas->sent_marks);
    list_free(&canvas->stamps_by_tile);
    list_free(&canvas->table);
}
