#include "engine/pass/paint.h"
#include "transition_kinds.h"

int transition_colour(const TransitionFrame *frame, bool is_white, int codes[4])
{
    const Layout *layout = &frame->target.layout;
    const int highest = (1 << layout->depth) - 1;
    const uint8_t level = is_white ? 255 : 0;
    Paint paint;
    const int status =
        paint_of((const uint8_t[]){level, level, level, 255}, &frame->video, &paint, frame->gpu->filter.log);
    for (int i = 0; status >= 0 && i < 4; i++) {
        codes[i] = paint.samples[i] >> layout->shift;
        /* The stock filter takes the ends of the codes' range, whatever the video's is. */
        if (frame->gpu->filter.as_stock && i != ALPHA)
            codes[i] = i && frame->target.matrix != AVCOL_SPC_RGB ? highest / 2 : is_white * highest;
    }
    return status;
}

int transition_run(const TransitionFrame *frame)
{
    switch (frame->transition) {
    case FADE:
    case FADE_BLACK:
    case FADE_WHITE:
        return transition_evenly(frame);
    case FADE_GRAYS:
        return frame->target.matrix == AVCOL_SPC_RGB ? transition_by_pixels(frame) : transition_evenly(frame);
    case DISTANCE:
        return transition_by_pixels(frame);
    case FADE_FAST:
    case FADE_SLOW:
        return transition_by_difference(frame);
    case DISSOLVE:
        return frame->remaining < 1 ? transition_dissolving(frame) : transition_evenly(frame);
    case PIXELIZE:
    case SQUEEZE_H:
    case SQUEEZE_V:
    case ZOOM_IN:
        return transition_moving(frame);
    case H_BLUR:
        return transition_blurring(frame);
    default:
        return transition_has_shape(frame->transition) ? transition_by_shape(frame) : transition_by_pieces(frame);
    }
}
