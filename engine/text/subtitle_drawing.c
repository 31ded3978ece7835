#include "subtitle_drawing.h"

#include <string.h>

#include <libavutil/avstring.h>

static void set_size(const SubtitleScene *scene, int width, int height)
{
    const int *original = scene->original_size[0] ? scene->original_size : (const int[]){width, height};
    ass_set_frame_size(scene->renderer, width, height);
    ass_set_storage_size(scene->renderer, original[0], original[1]);
    /* The last bit of this can move an outline, so it is a ratio of two shapes, as in the stock filters. */
    const double shape = (double)width / height, original_shape = (double)original[0] / original[1];
    if (scene->original_size[0])
        ass_set_pixel_aspect(scene->renderer, shape / original_shape);
}

/* Fades, moves and a line that stays while another changes all keep their bitmaps, mostly in the same order. */
static int find_mask(SubtitleDrawing *drawing, const ASS_Image *image, Mask *mask)
{
    const Mask *earlier = drawing->earlier_masks.items;
    for (size_t i = 0; i < drawing->earlier_masks.count; i++) {
        *mask = earlier[(drawing->masks.count - 1 + i) % drawing->earlier_masks.count];
        if (mask->width == image->w && mask->height == image->h &&
            masks_match(&drawing->canvas.masks, image->bitmap, image->stride, mask))
            return 0;
    }
    *mask = (Mask){.width = image->w, .height = image->h};
    return masks_add(&drawing->canvas.masks, image->bitmap, image->stride, mask);
}

static int redraw(SubtitleDrawing *drawing, const Video *video, const ASS_Image *image)
{
    FFSWAP(List, drawing->masks, drawing->earlier_masks);
    drawing->masks.count = 0;
    if (canvas_clear(&drawing->canvas, video))
        drawing->earlier_masks.count = 0;
    int status = 0;
    for (; status >= 0 && image; image = image->next) {
        const TextInk ink = {{image->color >> 24, image->color >> 16, image->color >> 8, ~image->color}, 1};
        Mask *mask = list_add(&drawing->masks, 1, sizeof(*mask));
        if ((status = mask ? find_mask(drawing, image, mask) : AVERROR(ENOMEM)) >= 0)
            status = canvas_stamp(&drawing->canvas, mask, image->dst_x, image->dst_y, NULL, ink);
    }
    if (status < 0)
        drawing->masks.count = 0;
    drawing->is_current = status >= 0;
    return status;
}

/* In doubt it says yes, which only costs time. */
static bool is_animated(const ASS_Event *event)
{
    for (const char *tag = event->Text; tag && (tag = strchr(tag, '\\'));) {
        tag += 1 + strspn(tag + 1, " \t");
        if (strspn(tag, "tkK") || av_strstart(tag, "move", NULL) || av_strstart(tag, "fad", NULL))
            return true;
    }
    return event->Effect && *event->Effect;
}

/* libass takes ten times as long to find that nothing has changed as the GPU takes to draw. */
static int64_t next_change(const ASS_Track *track, int64_t now)
{
    int64_t next = INT64_MAX;
    for (int i = 0; i < track->n_events; i++) {
        const ASS_Event *event = &track->events[i];
        const int64_t end = av_sat_add64(event->Start, event->Duration);
        if (event->Start > now)
            next = FFMIN(next, event->Start);
        else if (end > now)
            next = is_animated(event) ? now : FFMIN(next, end);
    }
    return next;
}

int subtitle_drawing_update(SubtitleDrawing *drawing, const SubtitleScene *scene, const Video *video,
                            int64_t milliseconds)
{
    if (!canvas_suits(&drawing->canvas, video) || !drawing->is_current) {
        set_size(scene, video->width, video->height);
        drawing->is_current = false;
    }
    if (milliseconds == AV_NOPTS_VALUE) {
        const int status = redraw(drawing, video, NULL);
        drawing->is_current = false;
        return status;
    }
    if (drawing->is_current && milliseconds >= drawing->rendered_at && milliseconds < drawing->still_until)
        return 0;
    drawing->rendered_at = milliseconds;
    drawing->still_until = next_change(scene->track, milliseconds);
    int changed;
    const ASS_Image *images = ass_render_frame(scene->renderer, scene->track, milliseconds, &changed);
    return changed || !drawing->is_current ? redraw(drawing, video, images) : 0;
}

void subtitle_drawing_free(SubtitleDrawing *drawing, GpuStream *stream)
{
    list_free(&drawing->masks);
    list_free(&drawing->earlier_masks);
    canvas_free(&drawing->canvas, stream);
}
