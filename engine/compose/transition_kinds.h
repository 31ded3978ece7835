/* The ways in which transitions are drawn. Where an edge is sharp, they use floats as the twin does, which puts it on
 * the same pixel. */
#pragma once

#include "transition.h"

int transition_by_pieces(const TransitionFrame *frame);

bool transition_has_shape(Transition transition);
int transition_by_shape(const TransitionFrame *frame);

int transition_evenly(const TransitionFrame *frame);
int transition_by_difference(const TransitionFrame *frame);
int transition_dissolving(const TransitionFrame *frame);
int transition_by_pixels(const TransitionFrame *frame);
int transition_moving(const TransitionFrame *frame);
int transition_blurring(const TransitionFrame *frame);

/* The codes of opaque black or white, by component. */
int transition_colour(const TransitionFrame *frame, bool is_white, int codes[4]);

/* From 0 at `from` to 1 at `to`. */
static inline float smooth_step(float from, float to, float x)
{
    const float t = av_clipf((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}
