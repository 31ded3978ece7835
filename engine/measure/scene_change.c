#include "scene_change.h"

#include <math.h>

int scene_change_plan(Meter *meter, Measurement *measurement)
{
    const bool rgb = video_matrix(&measurement->video) == AVCOL_SPC_RGB;
    const int status = measurement_compare(measurement, meter->remembered, rgb ? ALL_COMPONENTS : 1);
    return status < 0 ? status : meter_remember(meter, measurement);
}

double scene_change_score(double difference, double *last_difference)
{
    /* Steady motion differs much from frame to frame too, so a cut must also differ from the difference before. */
    const double score = fmin(difference, fabs(difference - *last_difference));
    *last_difference = difference;
    return score;
}
