/* colorchannelmixer_cuvf: each of red, green, blue and alpha as a weighted sum of all four. */
#include "engine/colour/grading.h"

typedef struct Mixer {
    PassFilter base;
    double weights[4][4]; /* by output, then input */
    int preserved;
    double amount;
} Mixer;

#define WEIGHT(name, to, from, help) OPTION_GRADE(name, weights[to][from], (to) == (from), -2, 2, help)
#define WEIGHTS(letter, to, channel)                                                                              \
    WEIGHT(letter "r", to, 0, "red's share of " channel), WEIGHT(letter "g", to, 1, "green's share of " channel), \
        WEIGHT(letter "b", to, 2, "blue's share of " channel), WEIGHT(letter "a", to, 3, "alpha's share of " channel)

#define STATE Mixer
static const AVOption options[] = {
    WEIGHTS("r", 0, "red"),
    WEIGHTS("g", 1, "green"),
    WEIGHTS("b", 2, "blue"),
    WEIGHTS("a", 3, "alpha"),
    PRESERVE_OPTION("pc", preserved),
    OPTION_GRADE("pa", amount, 0, 0, 1, "how much of that is restored"),
    COMMON_OPTIONS,
};

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    const Mixer *self = state;
    Mix mix = {.alpha_gain = self->weights[ALPHA][ALPHA],
               .preserved = self->preserved,
               .amount = self->amount,
               .scales_clipped = true};
    for (int to = 0; to < 3; to++) {
        for (int from = 0; from < 3; from++)
            mix.colours.at[to][from] = self->weights[to][from];
        mix.from_alpha[to] = self->weights[to][ALPHA];
        mix.to_alpha[to] = self->weights[ALPHA][to];
    }
    grade_mix(&self->base, pass, &mix);
    return 0;
}

const GpuFilterType colorchannelmixer_filter =
    PASS_FILTER("colorchannelmixer_cuvf", "Mix the colour channels and alpha on the GPU.", options, FILTER_TIMELINE,
                .describe = describe);

const Twin colorchannelmixer_twin = {"colorchannelmixer", &colorchannelmixer_filter.type, FOLLOWS_SIZE};
