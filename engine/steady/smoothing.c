#include "smoothing.h"

#include <math.h>

#include <libavutil/common.h>

#define BAND 3
#define PIN_WEIGHT 1e4 /* against the stiffness */

/* A row of symmetric equations for the offsets s - p: the diagonal, and what lies to the right of it. */
typedef struct Equation {
    double terms[BAND], value;
} Equation;

/* Adds weight * (taps . s - target)^2, with the last tap at `last`. */
static void add_square(const Smoothing *problem, Equation *rows, int last, const double *taps, int count, double weight,
                       double target)
{
    const int first = last - count + 1;
    if (first < -problem->settled_count)
        return;
    for (int i = 0; i < count; i++)
        target -= taps[i] * (first + i < 0 ? problem->settled[-1 - first - i] : problem->shaky[first + i]);
    for (int i = FFMAX(-first, 0); i < count; i++) {
        rows[first + i].value += weight * taps[i] * target;
        for (int k = i; k < count; k++)
            rows[first + i].terms[k - i] += weight * taps[i] * taps[k];
    }
}

/* A pin of 1 or -1 holds an offset at that side's reach. */
static void solve(const Smoothing *problem, const Equation *given, const int *pins, double *offsets)
{
    const int count = problem->count;
    Equation rows[MOST_LOOK_AHEAD + BAND] = {0};
    for (int i = 0; i < count; i++) {
        const double hold = pins[i] ? PIN_WEIGHT * given[i].terms[0] : 0;
        rows[i] = given[i];
        rows[i].terms[0] += hold;
        rows[i].value += hold * pins[i] * problem->reach;
    }
    for (int i = 0; i < count; i++) {
        rows[i].terms[0] = 1 / rows[i].terms[0];
        for (int below = 1; below < BAND; below++) {
            const double factor = rows[i].terms[below] * rows[i].terms[0];
            for (int k = below; k < BAND; k++)
                rows[i + below].terms[k - below] -= factor * rows[i].terms[k];
            rows[i + below].value -= factor * rows[i].value;
        }
    }
    for (int i = count - 1; i >= 0; i--) {
        for (int k = 1; k < BAND && i + k < count; k++)
            rows[i].value -= rows[i].terms[k] * offsets[i + k];
        offsets[i] = rows[i].value * rows[i].terms[0];
    }
}

/* Lets go of the pin that pulls outwards most, or else pins the offset that is furthest out. False if all is well. */
static bool move_pin(const Smoothing *problem, const double *offsets, int *pins)
{
    int loosest = -1;
    int furthest = -1;
    double least = problem->reach;
    double most = problem->reach;
    for (int i = 0; i < problem->count; i++) {
        if (pins[i] && offsets[i] * pins[i] < least) {
            least = offsets[i] * pins[i];
            loosest = i;
        } else if (!pins[i] && fabs(offsets[i]) > most) {
            most = fabs(offsets[i]);
            furthest = i;
        }
    }
    if (loosest >= 0)
        pins[loosest] = 0;
    else if (furthest >= 0)
        pins[furthest] = offsets[furthest] > 0 ? 1 : -1;
    return loosest >= 0 || furthest >= 0;
}

void smooth_path(const Smoothing *problem, double *smooth)
{
    const double stiffness = problem->time * problem->time;
    Equation rows[MOST_LOOK_AHEAD + 1] = {0};
    int pins[MOST_LOOK_AHEAD + 1] = {0};
    double offsets[MOST_LOOK_AHEAD + 1] = {0};
    for (int i = 0; i < problem->count; i++) {
        rows[i].terms[0] = problem->weights[i];
        add_square(problem, rows, i, (const double[]){-1, 1}, 2, stiffness, problem->pan);
        add_square(problem, rows, i, (const double[]){1, -2, 1}, 3, stiffness * stiffness, 0);
    }
    /* The limit is for a set of pins that never settles. */
    for (int round = 0; problem->reach > 0 && round < 4 * problem->count; round++) {
        solve(problem, rows, pins, offsets);
        if (!move_pin(problem, offsets, pins))
            break;
    }
    for (int i = 0; i < problem->count; i++)
        smooth[i] = problem->shaky[i] + av_clipd(offsets[i], -problem->reach, problem->reach);
}
