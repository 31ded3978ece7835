/* vibrance_cuvf: changes saturation by an amount that depends on how saturated a colour is. */
#include "engine/colour/grading.h"

typedef struct Vibrance {
    PassFilter base;
    double intensity, balance[3], luma[3];
    int alternate;
} Vibrance;

#define STATE Vibrance
static const AVOption options[] = {
    OPTION_GRADE("intensity", intensity, 0, -2, 2, "strength; negative takes colour away"),
    OPTION_GRADE("rbal", balance[0], 1, -10, 10, "times that, for red"),
    OPTION_GRADE("gbal", balance[1], 1, -10, 10, "times that, for green"),
    OPTION_GRADE("bbal", balance[2], 1, -10, 10, "times that, for blue"),
    OPTION_GRADE("rlum", luma[0], 0.212656, 0, 1, "red's share of luma"),
    OPTION_GRADE("glum", luma[1], 0.715158, 0, 1, "green's share of luma"),
    OPTION_GRADE("blum", luma[2], 0.072186, 0, 1, "blue's share of luma"),
    OPTION_BOOL("alternate", alternate, 0, "saturated colours get less gain than dull ones, not more", RUNTIME),
    COMMON_OPTIONS,
};

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    const Vibrance *self = state;
    ColourStep step = {.kind = COLOUR_OP_VIBRANCE};
    for (int i = 0; i < 3; i++) {
        const double strength = self->intensity * self->balance[i];
        step.values[i] = self->luma[i];
        step.values[3 + i] = 1 + strength;
        step.values[6 + i] = self->alternate ? -fabs(strength) : fabs(strength);
    }
    step.values[9] = truncating_bias(&self->base, &pass->in);
    if (self->intensity != 0)
        grade_add(pass, step);
    return 0;
}

const GpuFilterType vibrance_filter =
    PASS_FILTER("vibrance_cuvf", "Adjust vibrance on the GPU.", options, FILTER_TIMELINE, .describe = describe);

const Twin vibrance_twin = {"vibrance", &vibrance_filter.type, FOLLOWS_SIZE};
