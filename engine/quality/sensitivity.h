/* How well the eye sees each band of ADM's wavelet. */
#pragma once

#include "kernels/quality/adm.h"

/* The values of adm_csf_mode. */
enum { CURVE_WATSON, CURVE_BARTEN, CURVE_BLEND, CURVE_REFITTED_BLEND };

typedef struct Viewing {
    int curve;
    int display_rows;
    double distance; /* in heights of the display */
} Viewing;

typedef struct Sensitivity {
    double factors[ADM_BANDS];
    int32_t weights[ADM_BANDS]; /* the same in fixed point */
} Sensitivity;

/* Fails, with a line, for a viewing that the curve or the fixed point does not cover. */
int find_sensitivities(const Viewing *viewing, Sensitivity scales[ADM_SCALES], void *log);
