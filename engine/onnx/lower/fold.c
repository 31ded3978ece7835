#include <math.h>
#include <string.h>

#include <libavutil/common.h>

#include "lower.h"

#define LARGEST_HALF 65504

typedef struct Linear {
    double scale, bias;
} Linear;

/* The scale is NaN for a step that is not linear. */
static Linear as_linear(const Step *step, int channel)
{
    const double constant = step->constants[channel];
    switch (step->action) {
    case STEP_ADD:
        return (Linear){1, constant};
    case STEP_SUBTRACT:
        return (Linear){1, -constant};
    case STEP_SUBTRACT_FROM:
        return (Linear){-1, constant};
    case STEP_MULTIPLY:
        return (Linear){constant, 0};
    case STEP_DIVIDE:
        return (Linear){constant != 0 ? 1 / constant : NAN, 0};
    default:
        return (Linear){NAN, 0};
    }
}

static bool fold_linear_step(Job *job, const Stage *stage)
{
    Stage *input = stage->inputs[0];
    if (!stage->step.constants || input->kind != STAGE_CONVOLUTION || input->readers > 1)
        return false;
    const int64_t count = stage_weights_per_channel(input);
    float *weights = input->convolution.weights, *biases = input->convolution.biases;
    for (int c = 0; c < stage->shape.channels; c++) {
        const double scale = as_linear(&stage->step, c).scale;
        for (int64_t i = c * count; i < (c + 1) * count; i++) {
            if (!(fabs(weights[i] * scale) <= LARGEST_HALF))
                return false;
        }
        job_spend(job, 2.0 * (double)count);
    }
    for (int c = 0; c < stage->shape.channels; c++) {
        const Linear linear = as_linear(&stage->step, c);
        for (int64_t i = c * count; i < (c + 1) * count; i++)
            weights[i] = (float)(weights[i] * linear.scale);
        biases[c] = (float)(biases[c] * linear.scale + linear.bias);
    }
    return true;
}

static float *picked_rows(Job *job, const float *rows, int64_t length, const Stage *picker)
{
    float *picked = job_allocate(job, picker->shape.channels * length, sizeof(*picked));
    for (int c = 0; c < picker->shape.channels; c++)
        memcpy(picked + c * length, rows + picker->rearrangement.picks[c].channel * length, length * sizeof(*rows));
    return picked;
}

/* Has a convolution, and the steps after it, make the picked channels in the first place. */
static bool fold_channel_picks(Job *job, const Stage *stage)
{
    if (!stage_only_picks_channels(stage) || stage->input_count > 1 ||
        stage->shape.channels > stage->inputs[0]->shape.channels)
        return false;
    for (int c = 0; c < stage->shape.channels; c++) {
        if (stage->rearrangement.picks[c].input < 0)
            return false;
    }
    Stage *source = stage->inputs[0];
    for (; source->kind == STAGE_STEP && source->input_count == 1 && source->readers == 1; source = source->inputs[0])
        job_spend(job, 1);
    if (source->kind != STAGE_CONVOLUTION || source->readers > 1 || source->convolution.groups > 1)
        return false;
    for (Stage *step = stage->inputs[0]; step != source; step = step->inputs[0]) {
        step->shape = stage->shape;
        if (step->step.constants)
            step->step.constants = picked_rows(job, step->step.constants, 1, stage);
    }
    Convolution *convolution = &source->convolution;
    convolution->weights = picked_rows(job, convolution->weights, stage_weights_per_channel(source), stage);
    convolution->biases = picked_rows(job, convolution->biases, 1, stage);
    source->shape = stage->shape;
    return true;
}

/* How many times in a row it has each channel of its input, or 0 if it does something else. */
static int channel_repeat(const Stage *stage)
{
    if (!stage_only_picks_channels(stage) || stage->shape.channels % stage->inputs[0]->shape.channels)
        return 0;
    const int repeat = stage->shape.channels / stage->inputs[0]->shape.channels;
    for (int c = 0; c < stage->shape.channels; c++) {
        if (stage->rearrangement.picks[c].input || stage->rearrangement.picks[c].channel != c / repeat)
            return 0;
    }
    return repeat;
}

static void fold_repeated_operand(Stage *stage)
{
    if (channel_repeat(stage->inputs[0]) && !channel_repeat(stage->inputs[1])) {
        FFSWAP(Stage *, stage->inputs[0], stage->inputs[1]);
        stage->step.action = step_reversed(stage->step.action);
    }
    const int repeat = channel_repeat(stage->inputs[1]);
    if (repeat) {
        stage->operand_repeat = repeat;
        stage->inputs[1] = stage->inputs[1]->inputs[0];
    }
}

Stage *stages_fold(Stages *stages, Stage *result)
{
    stages_count_readers(stages, result);
    for (Stage *stage = stages->first; stage; stage = stage->next) {
        if (!stage->readers)
            continue;
        for (int i = 0; i < stage->input_count; i++) {
            if (stage->inputs[i]->replacement)
                stage->inputs[i] = stage->inputs[i]->replacement;
        }
        if (stage->kind == STAGE_STEP ? fold_linear_step(stages->job, stage) : fold_channel_picks(stages->job, stage)) {
            stage->replacement = stage->inputs[0];
            stage->replacement->readers = stage->readers;
        }
    }
    /* Only now, since it gives stages more readers than were counted. */
    for (Stage *stage = stages->first; stage; stage = stage->next) {
        if (stage->readers && stage->kind == STAGE_STEP && stage->input_count > 1)
            fold_repeated_operand(stage);
    }
    return result->replacement ? result->replacement : result;
}
