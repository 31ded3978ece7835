/* boxblur_cuvf: a box blur, repeated. All the repeats are one convolution. */
#include <libavutil/mem.h>

#include "engine/detail/blur.h"
#include "engine/detail/detail_filter.h"
#include "engine/expression.h"
#include "engine/options.h"

#define MAX_REACH 8192

enum { LUMA_BOX, CHROMA_BOX, ALPHA_BOX, BOX_COUNT };

typedef struct Box {
    char *radius;
    int power;
} Box;

typedef struct Boxblur {
    DetailFilter base;
    Box boxes[BOX_COUNT];
} Boxblur;

#define STATE Boxblur
#define BOX_OPTIONS(name, letter, index, size, times)                                                          \
    OPTION_STRING(name "_radius", boxes[index].radius, size, "radius of the " name " box, as an expression"),  \
        OPTION_STRING(letter "r", boxes[index].radius, size, "radius of the " name " box, as an expression"),  \
        OPTION_INT(name "_power", boxes[index].power, times, FFMIN(times, 0), INT_MAX, "times to blur " name), \
        OPTION_INT(letter "p", boxes[index].power, times, FFMIN(times, 0), INT_MAX, "times to blur " name)
static const AVOption options[] = {
    BOX_OPTIONS("luma", "l", LUMA_BOX, "2", 2),
    BOX_OPTIONS("chroma", "c", CHROMA_BOX, NULL, -1),
    BOX_OPTIONS("alpha", "a", ALPHA_BOX, NULL, -1),
    COMMON_OPTIONS,
};

static const char *const radius_options[] = {"luma_radius", "chroma_radius", "alpha_radius"};
static const VariableName variables[] = {
    SIZE_VARIABLES("w", "h", in), SIZE_VARIABLES("cw", "ch", out), CHROMA_VARIABLES, {0}};

/* A format without some plane would otherwise hide a mistake in its expression. */
static int init(Filter *filter)
{
    const Box *boxes = ((const Boxblur *)filter)->boxes;
    Expression expression = {0};
    int status = 0;
    for (int i = 0; status >= 0 && i < BOX_COUNT; i++) {
        if (boxes[i].radius || i == LUMA_BOX)
            status = expression_parse(filter, &expression, radius_options[i], boxes[i].radius ? boxes[i].radius : "",
                                      variables);
    }
    expression_free(&expression);
    return status;
}

/* `weights` has room for twice the reach, plus 2, and starts zeroed. */
static BlurShape repeated_box(int radius, int power, double *weights)
{
    const int size = 2 * radius + 1;
    const int reach = radius * power;
    double *sums = weights + reach + 1;
    weights[0] = 1;
    for (int pass = 0; pass < power; pass++) {
        /* Only the rising half is kept: running sums lose nothing there. */
        for (int i = 0; i <= reach; i++)
            sums[i] = weights[i] + (i ? sums[i - 1] : 0);
        for (int i = 0; i <= reach; i++)
            weights[i] = (sums[i] - (i >= size ? sums[i - size] : 0)) / size;
    }
    for (int i = 0; i <= reach; i++)
        sums[i] = weights[reach - i];
    return (BlurShape){reach, sums};
}

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    Boxblur *boxblur = state;
    const int index = plane->index == ALPHA ? ALPHA_BOX : plane->index ? CHROMA_BOX : LUMA_BOX;
    const Box *own = &boxblur->boxes[index];
    const Box *luma = &boxblur->boxes[LUMA_BOX];
    const int power = own->power < 0 ? luma->power : own->power;

    Variables values = variables_for(plane->video);
    for (int axis = 0; axis < 2; axis++)
        values.out[axis] = floor(values.in[axis] / values.chroma[axis]);
    double radius;
    int status = expression_evaluate(state, radius_options[index], own->radius ? own->radius : luma->radius, variables,
                                     &values, &radius);
    if (status < 0)
        return status;
    radius = trunc(radius);
    if (!(radius >= 0 && radius * FFMAX(power, 1) <= MAX_REACH))
        return FILTER_ERROR(state, "%s is %g, at power %d: it must not be negative, nor the two's product above %d.",
                            radius_options[index], radius, power, MAX_REACH);
    if (radius == 0 || !power)
        return 0;

    double *weights = av_calloc((size_t)radius * power + 1, 2 * sizeof(*weights));
    if (!weights)
        return AVERROR(ENOMEM);
    const BlurShape shape = repeated_box((int)radius, power, weights);
    status = plan_blur(&boxblur->base.plan, plane, &(Blur){shape, shape, .mirrors = true, .boxes = power}, treatment);
    av_free(weights);
    return status;
}

const GpuFilterType boxblur_filter =
    DETAIL_FILTER("boxblur_cuvf", "Apply a box blur on the GPU.", options, plan, .init = init);

const Twin boxblur_twin = {"boxblur", &boxblur_filter.type};
