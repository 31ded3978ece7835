#include "still.h"

#include <string.h>

#include <libavutil/common.h>

/* Transparent pixels that are kept, so that chroma is filtered as it would be in the whole picture. */
#define MARGIN 8

static bool same_picture(const AVFrame *a, const AVFrame *b)
{
    const Video videos[] = {video_of_frame(a), video_of_frame(b)};
    if (memcmp(&videos[0], &videos[1], sizeof(Video)) != 0 || a->width != b->width || a->height != b->height ||
        a->crop_left != b->crop_left || a->crop_top != b->crop_top)
        return false;
    const PlaneSizes sizes = plane_sizes(a->format, a->width, a->height);
    for (int i = 0; i < sizes.count; i++) {
        const bool shared = a->data[i] == b->data[i] && a->linesize[i] == b->linesize[i];
        for (ptrdiff_t y = 0; !shared && y < sizes.rows[i]; y++) {
            if (memcmp(a->data[i] + y * a->linesize[i], b->data[i] + y * b->linesize[i], sizes.row_bytes[i]) != 0)
                return false;
        }
    }
    return true;
}

static Rect painted_part(const AVFrame *frame, const Layout *layout, const Video *video)
{
    const int plane = layout->components[ALPHA].plane;
    const ptrdiff_t step = layout->components[ALPHA].step;
    int left = video->width;
    int top = video->height;
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < video->height; y++) {
        const uint8_t *alpha = frame->data[plane] + (y + (ptrdiff_t)frame->crop_top) * frame->linesize[plane] +
                               frame->crop_left * step + layout->components[ALPHA].offset;
        int first = 0;
        int end = video->width;
        while (first < end && !(alpha[first * step] | alpha[first * step + layout->bytes - 1]))
            first++;
        if (first == end)
            continue;
        while (end > right && !(alpha[(end - 1) * step] | alpha[(end - 1) * step + layout->bytes - 1]))
            end--;
        left = FFMIN(left, first);
        top = FFMIN(top, y);
        right = FFMAX(right, end);
        bottom = y + 1;
    }
    if (!bottom)
        return (Rect){0};
    left = FFMAX(left - MARGIN, 0) & ~1;
    top = FFMAX(top - MARGIN, 0) & ~1;
    return (Rect){left, top, FFMIN(right + MARGIN, video->width) - left, FFMIN(bottom + MARGIN, video->height) - top};
}

static void trim(Still *still)
{
    Layout layout;
    layout_of(still->source->format, &layout);
    still->trimmed = true;
    if (!layout.has_alpha)
        return;
    AVFrame *frame = still->uploaded;
    const Video video = video_of_frame(frame);
    const Rect part = still->shown = painted_part(still->source, &layout, &video);
    /* The matrix of untagged video goes by its height. */
    frame->colorspace = video_matrix(&video);
    frame->crop_left += part.x;
    frame->crop_top += part.y;
    frame->crop_right += video.width - part.x - part.width;
    frame->crop_bottom += video.height - part.y - part.height;
}

int still_update(Still *still, GpuFilter *gpu, int input, const AVFrame *frame, bool premultiplied)
{
    const bool repeats = still->uploaded && same_picture(still->source, frame) && !(still->trimmed && premultiplied);
    if (!repeats)
        still_free(still);
    /* The newer frame is kept, since the next is likelier to share its buffer. */
    if (!still->source || still->source->data[0] != frame->data[0]) {
        av_frame_free(&still->source);
        still->source = av_frame_clone(frame);
    }
    if (!still->source || (!repeats && !(still->uploaded = av_frame_clone(frame)))) {
        still_free(still);
        return AVERROR(ENOMEM);
    }
    if (repeats && !still->trimmed && !premultiplied)
        trim(still);
    if (repeats)
        return 0;
    const Video video = video_of_frame(frame);
    still->shown = (Rect){0, 0, video.width, video.height};
    return input_import(gpu, input, &still->uploaded);
}

void still_free(Still *still)
{
    av_frame_free(&still->source);
    av_frame_free(&still->uploaded);
    still->trimmed = false;
}
