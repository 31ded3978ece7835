#include "framing.h"

#include <math.h>

#include <libavutil/common.h>

#define HELD_FRAMES 100
#define FALL 2e-4 /* for each frame */

static double needed_zoom(Similarity correction, double complex corner, const ZoomLimits *limits)
{
    const double along = fabs(creal(correction.factor));
    const double aslant = fabs(cimag(correction.factor));
    const double complex spare = corner * (1 + 2 * limits->rim);
    const double across = creal(spare) - fabs(creal(correction.shift));
    const double down = cimag(spare) - fabs(cimag(correction.shift));
    if (across <= 0 || down <= 0)
        return limits->most;
    return av_clipd(FFMAX((along * creal(corner) + aslant * cimag(corner)) / across,
                          (along * cimag(corner) + aslant * creal(corner)) / down),
                    1, limits->most);
}

double framing_advance(Framing *framing, const Corrections *plan, double complex corner, const ZoomLimits *limits)
{
    if (plan->arrival.is_cut)
        *framing = (Framing){.zoom = 1};
    double highest = 1;
    double rise = 0;
    for (int i = 0; i < plan->count; i++) {
        const double needed = 1 + (needed_zoom(plan->at[i], corner, limits) - 1) * plan->certainty[i];
        highest = FFMAX(highest, needed);
        rise = FFMAX(rise, (needed - framing->zoom) / (i + 1));
    }
    framing->idle = highest >= framing->zoom ? 0 : FFMIN(framing->idle + 1, HELD_FRAMES);
    if (plan->arrival.is_cut)
        framing->zoom = highest;
    else if (framing->idle == HELD_FRAMES)
        framing->zoom = FFMAX(framing->zoom - FALL, highest);
    else
        framing->zoom += FFMIN(rise, limits->speed);
    return framing->zoom;
}
