/* colortemperature_cuvf: tints the picture as the light of a black body would. */
#include "engine/colour/grading.h"

typedef struct Temperature {
    PassFilter base;
    double kelvins, strength, lightness_kept;
} Temperature;

#define STATE Temperature
static const AVOption options[] = {
    OPTION_GRADE("temperature", kelvins, 6500, 1000, 40000, "of the light, in kelvins"),
    OPTION_GRADE("mix", strength, 1, 0, 1, "how much of the tint is applied"),
    OPTION_GRADE("pl", lightness_kept, 0, 0, 1, "how much of the lightness is restored"),
    COMMON_OPTIONS,
};

/* The usual fit to a black body's colour, which the twin has too. It is in two pieces that meet at white. */
static double light_of(double kelvins, int channel)
{
    const double hundreds = kelvins / 100;
    const double warm[] = {1, 0.390081579 * log(hundreds) - 0.631841444,
                           hundreds < 66 ? 0.543206789 * log(fmax(hundreds - 10, 1)) - 1.196254089 : 1};
    if (hundreds <= 66)
        return av_clipd(warm[channel], 0, 1);
    const double cool[] = {1.292936186 * pow(hundreds - 60, -0.133204759),
                           1.129890861 * pow(hundreds - 60, -0.075514849), 1};
    return fmin(cool[channel], 1);
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    const Temperature *self = state;
    Mix mix = {.alpha_gain = 1,
               .preserved = PRESERVE_LUM,
               .amount = self->lightness_kept,
               .scales_clipped = true,
               .truncates = true};
    for (int i = 0; i < 3; i++)
        mix.colours.at[i][i] = 1 + (light_of(self->kelvins, i) - 1) * self->strength;
    grade_mix(&self->base, pass, &mix);
    return 0;
}

const GpuFilterType colortemperature_filter =
    PASS_FILTER("colortemperature_cuvf", "Adjust the colour temperature on the GPU.", options, FILTER_TIMELINE,
                .describe = describe);

const Twin colortemperature_twin = {"colortemperature", &colortemperature_filter.type, FOLLOWS_SIZE};
