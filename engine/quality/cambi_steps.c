#include "cambi_steps.h"

#include <math.h>

#include <libavutil/common.h>

#include "video/transfer.h"

#define BLACK 64
#define WHITE 940
#define HIGHEST_LEVEL 1023

static double nits_of(const CambiViewing *viewing, int level)
{
    const double signal = (double)(level - BLACK) / (WHITE - BLACK);
    const double gamma = 2.4;
    const double black = pow(0.01, 1 / gamma);
    const double white = pow(300, 1 / gamma);
    return viewing->is_pq ? pq_to_nits(signal) : pow(black + signal * (white - black), gamma);
}

static bool is_seen(const CambiViewing *viewing, int level, int step)
{
    const double nits = nits_of(viewing, level);
    return nits_of(viewing, level + step) - nits > viewing->least_change * nits;
}

static int brightest_showing(const CambiViewing *viewing, int step)
{
    if (!is_seen(viewing, BLACK, step))
        return 0;
    if (is_seen(viewing, WHITE - step - 1, step) && is_seen(viewing, WHITE - step, step))
        return HIGHEST_LEVEL;
    int level = BLACK;
    while (is_seen(viewing, level + 1, step))
        level++;
    return level;
}

/* 0 if even black is bright enough. */
static int darkest_seen(const CambiViewing *viewing)
{
    int level = BLACK;
    while (level < WHITE && nits_of(viewing, level) < viewing->least_nits)
        level++;
    return level == BLACK ? 0 : level;
}

/* The response to a contrast above the threshold, which grows by 1 at each of these steps. */
static int weight_of(int step)
{
    static const int rises[] = {1, 2, 3, 4, 6, 8, 12, 16, 23};
    int weight = 0;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(rises); i++)
        weight += step >= rises[i];
    return weight;
}

void cambi_list_steps(const CambiViewing *viewing, CambiContrastParams *params)
{
    const int largest = 1 << viewing->log2_largest_step;
    /* libvmaf holds this against levels that it has raised by the largest step. */
    const int bound = darkest_seen(viewing) - largest;
    params->step_count = FFALIGN(largest, CAMBI_STEP_GROUP);
    params->brightest = 0;
    for (int step = 1; step <= largest; step++) {
        params->darkest = FFMAX(bound + 1 - step, 0);
        params->steps[step - 1] = (CambiStep){params->darkest, brightest_showing(viewing, step), weight_of(step)};
        params->brightest = FFMAX(params->brightest, params->steps[step - 1].brightest);
    }
}
