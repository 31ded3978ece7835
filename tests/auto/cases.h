/* Jobs drawn at random from the table of twins: a graph, its input frames, and perhaps a command on the way. */
#pragma once

#include "tests/support/graph.h"

#define CASE_INPUTS 2

typedef struct Case {
    const char *graph;
    Frames inputs[CASE_INPUTS];
    int command_frame; /* or -1 */
    const char *target, *command, *value;
    bool is_sharp;     /* a test pattern, not footage */
    const char *words; /* all of that, for a message or a pattern to match */
} Case;

/* Makes what all cases share. Call it first in a test. */
void prepare_cases(void);

/* The same seed gives the same case on one FFmpeg version. With `only`, that stock filter is the one twin. */
Case *draw_case(unsigned seed, const char *only);
