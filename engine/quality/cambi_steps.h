/* Which differences between two bands a viewer can see, and how much each matters. */
#pragma once

#include <stdbool.h>

#include "kernels/quality/cambi.h"

typedef struct CambiViewing {
    bool is_pq;          /* or else the display is BT.1886's, from 0.01 to 300 nits */
    double least_change; /* that is seen, as a share of the light */
    double least_nits;   /* below which nothing is seen */
    int log2_largest_step;
} CambiViewing;

/* Sets `steps`, `step_count`, `darkest` and `brightest`. */
void cambi_list_steps(const CambiViewing *viewing, CambiContrastParams *params);
