/* Wipes, slides, covers and reveals, which only copy rectangles. */
#include "pieces.h"
#include "transition_kinds.h"

/* The part of an axis that shows the first picture; the second has the rest. */
typedef struct Stretch {
    int start, length;
} Stretch;

/* A wipe's edge has a pixel more before it. */
static Stretch wiped(float remaining, int size, bool from_start)
{
    const int edge = FFMIN((int)((float)size * (from_start ? 1 - remaining : remaining)) + 1, size);
    return from_start ? (Stretch){edge, size - edge} : (Stretch){0, edge};
}

static Stretch pushed(float remaining, int size, bool from_start)
{
    const int length = (int)((float)size * remaining);
    return (Stretch){from_start ? size - length : 0, length};
}

static Stretch rest_of(Stretch stretch, int size)
{
    return (Stretch){stretch.start ? 0 : stretch.length, size - stretch.length};
}

static Rect rect_of(Stretch across, Stretch down)
{
    return (Rect){across.start, down.start, across.length, down.length};
}

int transition_by_pieces(const TransitionFrame *frame)
{
    const Transition transition = frame->transition;
    const int sizes[] = {frame->video.width, frame->video.height};
    Stretch kept[] = {{0, sizes[0]}, {0, sizes[1]}};
    int shifts[2][2] = {0}; /* of each picture, along each axis */
    if (transition >= WIPE_TL && transition <= WIPE_BR) {
        for (int axis = 0; axis < 2; axis++)
            kept[axis] = wiped(frame->remaining, sizes[axis], (transition - WIPE_TL) >> axis & 1);
    } else {
        /* These come in fours: left, right, up and down. */
        const int way = (int)(transition - (transition < COVER_LEFT ? WIPE_LEFT : COVER_LEFT)) % 4;
        const Transition family = transition - way;
        const int axis = way / 2;
        const int forwards = way % 2 ? 1 : -1;
        kept[axis] = (family == WIPE_LEFT ? wiped : pushed)(frame->remaining, sizes[axis], way % 2);
        if (family == SLIDE_LEFT || family == REVEAL_LEFT)
            shifts[0][axis] = forwards * (sizes[axis] - kept[axis].length);
        if (family == SLIDE_LEFT || family == COVER_LEFT)
            shifts[1][axis] = -forwards * kept[axis].length;
    }

    const Rect places[] = {rect_of(kept[0], kept[1]), rect_of(rest_of(kept[0], sizes[0]), kept[1]),
                           rect_of((Stretch){0, sizes[0]}, rest_of(kept[1], sizes[1]))};
    GpuStream *stream = &frame->gpu->stream;
    MoveParams batch = {0};
    int status = 0;
    for (int i = 0; status >= 0 && i < 3; i++) {
        const int *shift = shifts[i > 0];
        status = pieces_add(&batch, stream, &frame->sources[i > 0], places[i].x - shift[0], places[i].y - shift[1],
                            &frame->target, places[i]);
    }
    return status < 0 ? status : pieces_launch(&batch, stream);
}
