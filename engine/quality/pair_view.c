#include "pair_view.h"

#define DEEPEST 12

static Video scored_video(const AVFrame *frame)
{
    Video video = measured_video(frame, true);
    Layout layout;
    layout_of(video.format, &layout);
    if (layout.depth > DEEPEST) {
        layout.depth = DEEPEST;
        layout.has_alpha = false;
        video.format = equivalent_format(&layout, is_planar_or_grey);
    }
    return video;
}

int pair_view_show(PairView *view, GpuStream *stream, const AVFrame *distorted, const AVFrame *reference,
                   PicturePair *pair)
{
    if (!view->video.width)
        view->video = scored_video(distorted);
    const int status = view_frame(&view->converters[0], stream, distorted, &view->video, &pair->distorted);
    return status < 0 ? status : view_frame(&view->converters[1], stream, reference, &view->video, &pair->reference);
}

void pair_view_free(PairView *view, GpuStream *stream)
{
    for (int i = 0; i < 2; i++)
        converter_free(&view->converters[i], stream);
}
