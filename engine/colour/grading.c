#include "grading.h"

/* So large that any component with some light is clipped. */
#define SATURATING_RATIO 1e5

int highest_code(const Video *video)
{
    Layout layout;
    layout_of(video->format, &layout);
    return (1 << layout.depth) - 1;
}

double truncating_bias(const PassFilter *self, const Video *video)
{
    return self->gpu.filter.as_stock ? -0.499 / highest_code(video) : 0;
}

void grade_add(Pass *pass, ColourStep step)
{
    colour_steps_clip(&pass->steps);
    colour_steps_add(&pass->steps, step);
}

static bool mixes_alpha(const Mix *mix, const Video *video)
{
    bool mixes = false;
    for (int i = 0; i < 3; i++)
        mixes |= mix->from_alpha[i] != 0 || mix->to_alpha[i] != 0;
    return mixes && format_has_alpha(video->format);
}

/* Whole gains leave no fractions. */
static double bias_for(double gain, double bias)
{
    return gain == trunc(gain) ? 0 : bias;
}

static bool can_pass_white(const Affine *map)
{
    bool passes = false;
    for (int i = 0; i < 3; i++)
        passes |= fmax(map->at[i][0], 0) + fmax(map->at[i][1], 0) + fmax(map->at[i][2], 0) + map->at[i][3] > 1 + 1e-9;
    return passes;
}

static void add_full_mix(Pass *pass, const Mix *mix, Affine colours, bool with_alpha, double bias)
{
    static const enum MixMeasure measures[] = {MIX_KEEPS_NOTHING, MIX_KEEPS_EXTREMES, MIX_KEEPS_EXTREMES, MIX_KEEPS_SUM,
                                               MIX_KEEPS_SUM,     MIX_KEEPS_SQUARES,  MIX_KEEPS_CUBES};
    ColourStep more = {COLOUR_OP_MORE_VALUES, with_alpha};
    for (int i = 0; with_alpha && i < 3; i++) {
        more.values[MIX_FROM_ALPHA + i] = mix->from_alpha[i];
        more.values[MIX_TO_ALPHA + i] = mix->to_alpha[i];
    }
    more.values[MIX_TO_ALPHA + ALPHA] = with_alpha ? mix->alpha_gain : 1;
    more.values[MIX_AMOUNT] = mix->preserved ? mix->amount : 0;
    more.values[MIX_CEILING] = mix->scales_clipped && (with_alpha || can_pass_white(&colours)) ? 1 : FLT_MAX;
    more.values[MIX_DARK_RATIO] = mix->scales_clipped ? SATURATING_RATIO : 1;
    more.values[MIX_TERM] =
        mix->preserved == PRESERVE_AVG ? 1.0 / highest_code(&pass->in) : mix->preserved == PRESERVE_LUM;
    more.values[MIX_BIAS] = bias;
    grade_add(pass, (ColourStep){COLOUR_OP_MIX, measures[mix->preserved], .map = colours,
                                 .traits = with_alpha ? STEP_MIXES_ALPHA : 0});
    colour_steps_add(&pass->steps, more);
}

void grade_mix(const PassFilter *self, Pass *pass, const Mix *mix)
{
    const double bias = mix->truncates ? truncating_bias(self, &pass->in) : 0;
    const bool with_alpha = mixes_alpha(mix, &pass->in);
    const bool changes_colours = !affine_same(mix->colours, affine_scaling(1, 0));
    const bool preserves = changes_colours && mix->preserved && mix->amount > 0;
    /* Where the unclipped colour is scaled, stock has cut its fractions off before that too. */
    Affine colours = mix->colours;
    for (int i = 0; i < 3 && !(preserves && mix->scales_clipped); i++)
        colours.at[i][3] += bias_for(colours.at[i][i], bias);

    if (with_alpha || preserves) {
        add_full_mix(pass, mix, colours, with_alpha, bias);
    } else if (changes_colours) {
        grade_add(pass, (ColourStep){COLOUR_OP_CLIP, .map = colours});
    }
    if (!with_alpha)
        colour_steps_level_alpha(&pass->steps, &pass->in, mix->alpha_gain,
                                 mix->alpha_bias + bias_for(mix->alpha_gain, bias));
}
