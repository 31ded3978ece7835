/* colorbalance_cuvf: shifts the colours of shadows, midtones and highlights. */
#include "engine/colour/grading.h"

#define FULL_SHIFT 0.7 /* of a setting of 1 */

enum { SHADOWS, MIDTONES, HIGHLIGHTS, TONE_COUNT };

typedef struct Balance {
    PassFilter base;
    double shifts[TONE_COUNT][3];
    int keeps_lightness;
} Balance;

#define SHIFTS(letter, tones, help)                                             \
    OPTION_GRADE("r" letter, shifts[tones][0], 0, -1, 1, "red in " help),       \
        OPTION_GRADE("g" letter, shifts[tones][1], 0, -1, 1, "green in " help), \
        OPTION_GRADE("b" letter, shifts[tones][2], 0, -1, 1, "blue in " help)

#define STATE Balance
static const AVOption options[] = {
    SHIFTS("s", SHADOWS, "shadows"),
    SHIFTS("m", MIDTONES, "midtones"),
    SHIFTS("h", HIGHLIGHTS, "highlights"),
    OPTION_BOOL("pl", keeps_lightness, 0, "restore the lightness", RUNTIME),
    COMMON_OPTIONS,
};

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    const Balance *self = state;
    ColourStep step = {COLOUR_OP_BALANCE, self->keeps_lightness > 0};
    /* As it restores lightness, the stock filter turns grey any colour that has a component at 0 or 1. */
    const bool greys_clipped = self->base.gpu.filter.as_stock && step.count;
    step.values[9] = !greys_clipped;
    bool changes = greys_clipped;
    for (int i = 0; i < 3; i++) {
        const double middle = self->shifts[MIDTONES][i];
        step.values[i] = FULL_SHIFT * middle;
        step.values[3 + i] = FULL_SHIFT * (self->shifts[SHADOWS][i] - middle);
        step.values[6 + i] = FULL_SHIFT * (self->shifts[HIGHLIGHTS][i] - middle);
        changes |= middle != 0 || step.values[3 + i] != 0 || step.values[6 + i] != 0;
    }
    if (changes)
        grade_add(pass, step);
    return 0;
}

const GpuFilterType colorbalance_filter = PASS_FILTER("colorbalance_cuvf", "Adjust the colour balance on the GPU.",
                                                      options, FILTER_TIMELINE, .describe = describe);

const Twin colorbalance_twin = {"colorbalance", &colorbalance_filter.type, FOLLOWS_SIZE};
