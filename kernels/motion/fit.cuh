/* How well a path through a place of the new frame fits the frames on each side, and which of them see it. */
#pragma once

#include "between.cuh"

/* Two vectors that are this far apart are as likely those of different things as not. */
constexpr float DOUBT_STEPS = 32;
constexpr float DOUBT_SHARE = 0.3F; /* of the length, on top */

constexpr float NOISE = 2;              /* in codes, as is */
constexpr float OUTSIDE_UNLIKE = 10;    /* the most that a path counts which leaves the picture */
constexpr float DOUBT_COST = 2;         /* of each end at which something moves otherwise */
constexpr float LENGTH_COST = 0.002F;   /* of a step: among many long paths, one fits by chance */
constexpr float CONTRAST_RELIEF = 0.4F; /* for a code: detail that fits is evidence, and flat parts fit anyhow */

DEVICE float length_of(Point vector)
{
    return static_cast<float>(distance(vector, {}));
}

/* Where the path through a place meets the earlier frame (0) or the later. */
DEVICE Point end_of(const PathParams &params, int frame, Point place, Point vector)
{
    return place + vector * frame -
           rounded(static_cast<float>(vector.x) * params.time, static_cast<float>(vector.y) * params.time);
}

/* What a search found at a place, with the vector turned to point forwards in time. */
struct Found {
    Point vector;
    float error;
};

DEVICE Found found_at(const MotionField &field, Point place, bool is_backward)
{
    const Words2 cell = load<Words2>(cell_address(field, cell_at(place)));
    return {unpacked(cell.word[0]) * (is_backward ? -1 : 1), static_cast<float>(cell.word[1] & 0xFFFF) / 16};
}

/* Between a frame and the other of the pair. */
DEVICE Found found_inwards(const PathParams &params, int frame, Point place)
{
    return found_at(params.fields[frame], place, frame);
}

/* Between a frame and its other neighbour, if it has one of the same scene. */
DEVICE Found found_outwards(const PathParams &params, int frame, Point place)
{
    if (!params.outer_fields[frame].address || is_cut(params.outer_cut_scores[frame], MOTION_CUT_SCORE))
        return found_inwards(params, frame, place);
    return found_at(params.outer_fields[frame], place, !frame);
}

/* From 0 to 1: how surely these are the motions of different things. */
DEVICE float doubt_of(Point found, Point vector)
{
    const float apart = length_of(found - vector) * fast_reciprocal(DOUBT_STEPS + DOUBT_SHARE * length_of(vector));
    return apart * apart * fast_reciprocal(apart * apart + 1);
}

struct End {
    Window window;
    bool is_inside;
    float doubt; /* that what is there moves along the path */
    float lost;  /* how surely it does, and yet has no match in the other frame; up to 1.5 */
};

/* What is being covered or uncovered shows its true motion only towards the frame's other neighbour. */
DEVICE End look_at_end(const PathParams &params, int frame, Point place, Point vector)
{
    const Point end = end_of(params, frame, place, vector);
    const Found inner = found_inwards(params, frame, end);
    const Found outer = found_outwards(params, frame, end);
    const bool inside = is_inside(params.levels[frame], end);
    const float unmatched = 1.5F * inner.error * fast_reciprocal(inner.error + 2 * outer.error + NOISE);
    return {window_at(params.levels[frame], end), inside, inside ? doubt_of(inner.vector, vector) : 1,
            inside ? unmatched * (1 - doubt_of(outer.vector, vector)) : 0};
}

struct Fit {
    float cost, later_share;
};

/* The ends count as differing by `most_unlike` codes at most. */
DEVICE Fit fit_of(const PathParams &params, Point place, Point vector, float most_unlike = 255)
{
    const End earlier = look_at_end(params, 0, place, vector);
    const End later = look_at_end(params, 1, place, vector);
    /* One frame alone sees the path if something else is in front at its other end. The ends may then differ. */
    const float only_earlier = saturate(earlier.lost * later.doubt);
    const float only_later = saturate(later.lost * earlier.doubt);
    const float both = 1 - magnitude(only_earlier - only_later);

    const float unlike = smaller(static_cast<float>(difference(earlier.window, later.window)) / (WINDOW * WINDOW),
                                 earlier.is_inside && later.is_inside ? most_unlike : OUTSIDE_UNLIKE);
    const float contrast = smaller(contrast_of(earlier.window), contrast_of(later.window));
    const float cost = (both * unlike + NOISE) * (1 + both * DOUBT_COST * (earlier.doubt + later.doubt)) *
                       (1 + LENGTH_COST * length_of(vector)) * fast_reciprocal(1 + CONTRAST_RELIEF * contrast);

    /* Neither share reaches 0, since a sample's end may lie outside the frame that sees it. */
    const float first = (1 - params.time) * (1 - 0.95F * only_later);
    const float second = params.time * (1 - 0.95F * only_earlier);
    return {cost, second * fast_reciprocal(first + second)};
}
