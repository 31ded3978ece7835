/* What can be learned about a video's display matrix before its first frame. */
#pragma once

#include "filter.h"

typedef struct KnownRotation {
    int32_t matrix[9];        /* all 0 if there is none, or none is known */
    bool applied;             /* the picture is upright already, whatever matrix may be left on it */
    bool may_be_hidden;       /* a matrix may exist that frames will not show either */
    bool output_keeps_matrix; /* even if it is taken off frames and links */
} KnownRotation;

/* From configure on, for the first input. */
KnownRotation filter_input_rotation(const Filter *filter);
