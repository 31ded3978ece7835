#include "median_cut.h"

#include <stdlib.h>

#define AXES 4
#define BIN_BITS 8

typedef struct Box {
    WeightedColour *colours;
    int count;
    uint64_t weight;
    int low[AXES], high[AXES];
    int mean[AXES];  /* as colour_at() takes it */
    int order[AXES]; /* the axis to cut, and then those that break ties */
    double urgency;
} Box;

/* Sums are taken from the box's first colour, which keeps them small enough to be exact, or nearly so. */
typedef struct Moments {
    double sums[AXES], squares[AXES];
} Moments;

static Moments survey(Box *box)
{
    const WeightedColour first = *box->colours;
    Moments moments = {0};
    int16_t low[AXES] = {INT16_MAX, INT16_MAX, INT16_MAX, INT16_MAX};
    int16_t high[AXES] = {INT16_MIN, INT16_MIN, INT16_MIN, INT16_MIN};
    uint64_t total = 0;
    for (const WeightedColour *colour = box->colours; colour < box->colours + box->count; colour++) {
        const double weight = (double)(int64_t)colour->weight;
        total += colour->weight;
        for (int axis = 0; axis < AXES; axis++) {
            /* Every CPU has vector instructions for the least and greatest of signed shorts. */
            const int16_t centred = (int16_t)(colour->at[axis] + INT16_MIN);
            low[axis] = FFMIN(low[axis], centred);
            high[axis] = FFMAX(high[axis], centred);
        }
        for (int axis = 0; axis < AXES; axis++) {
            const double offset = colour->at[axis] - first.at[axis];
            moments.sums[axis] += weight * offset;
            moments.squares[axis] += weight * offset * offset;
        }
    }
    box->weight = total;
    for (int axis = 0; axis < AXES; axis++) {
        box->low[axis] = low[axis] - INT16_MIN;
        box->high[axis] = high[axis] - INT16_MIN;
    }
    return moments;
}

/* In OkLab, both the box and its axis go by the largest squared error along one axis. Otherwise the box goes by its
 * whole error, and the axis by its length. */
static Box box_of(WeightedColour *colours, int count, ColourMetric metric)
{
    Box box = {colours, count};
    const Moments moments = survey(&box);
    const int64_t weight = (int64_t)box.weight;
    double spreads[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        const int first = colours->at[axis] - (metric == METRIC_OKLAB && axis % 3 ? OKLAB_GREY : 0);
        box.mean[axis] = (int)(((int64_t)moments.sums[axis] + first * weight) / weight);
        const double offset = box.mean[axis] - first;
        const double error = moments.squares[axis] - offset * (2 * moments.sums[axis] - offset * (double)weight);
        spreads[axis] = metric == METRIC_OKLAB ? error : box.high[axis] - box.low[axis];
        if (axis == ALPHA && metric != METRIC_RGBA)
            spreads[axis] = -INFINITY;
        else
            box.urgency = metric == METRIC_OKLAB ? FFMAX(box.urgency, error) : box.urgency + error;

        int rank = axis;
        for (; rank && spreads[box.order[rank - 1]] < spreads[axis]; rank--)
            box.order[rank] = box.order[rank - 1];
        box.order[rank] = axis;
    }
    return box;
}

/* Moves the colours that lie below `limit` to the front, with no branch to mispredict. Returns their end. */
static WeightedColour *partition(WeightedColour *begin, const WeightedColour *end, int axis, int limit)
{
    WeightedColour *border = begin;
    for (WeightedColour *next = begin; next < end; next++) {
        const bool is_below = next->at[axis] < limit;
        FFSWAP(WeightedColour, *next, *border);
        border += is_below;
    }
    return border;
}

/* The colour that takes the running weight past half, if the box were sorted. It is put in its place, with the lesser
 * ones before it, by narrowing down the bin that it is in. */
static WeightedColour *place_median(const Box *box)
{
    WeightedColour *begin = box->colours;
    WeightedColour *end = begin + box->count;
    uint64_t to_pass = (box->weight + 1) / 2;
    for (const int *axis = box->order; axis < box->order + AXES; axis++) {
        int low = box->low[*axis];
        for (int span = box->high[*axis] - low; span && end - begin > 1;) {
            const int shift = FFMAX(av_log2(span) + 1 - BIN_BITS, 0);
            uint64_t bins[1 << BIN_BITS] = {0};
            for (const WeightedColour *colour = begin; colour < end; colour++)
                bins[(colour->at[*axis] - low) >> shift] += colour->weight;
            for (const uint64_t *bin = bins; *bin <= to_pass; bin++) {
                to_pass -= *bin;
                low += 1 << shift;
            }
            span = (1 << shift) - 1;
            begin = partition(begin, end, *axis, low);
            end = partition(begin, end, *axis, low + span + 1);
        }
    }
    return begin;
}

static Box *most_urgent(Box *boxes, int count)
{
    Box *best = NULL;
    for (Box *box = boxes; box < boxes + count; box++) {
        if (box->count > 1 && (!best || box->urgency > best->urgency))
            best = box;
    }
    return best;
}

static int compare_colours(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const uint32_t *)a, *(const uint32_t *)b);
}

int median_cut(WeightedColour *colours, int count, ColourMetric metric, int wanted, uint32_t *chosen)
{
    Box boxes[PALETTE_COLOURS] = {box_of(colours, count, metric)};
    int made = 1;
    for (Box *box; made < wanted && (box = most_urgent(boxes, made)); made++) {
        const int through_median = (int)(place_median(box) - box->colours) + 1;
        const int kept = FFMIN(through_median, box->count - 1);
        boxes[made] = box_of(box->colours + kept, box->count - kept, metric);
        *box = box_of(box->colours, kept, metric);
    }
    for (int i = 0; i < made; i++)
        chosen[i] = colour_at(boxes[i].mean, metric);
    qsort(chosen, made, sizeof(*chosen), compare_colours);
    return made;
}
