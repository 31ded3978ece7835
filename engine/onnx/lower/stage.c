#include "stage.h"

#include <inttypes.h>

MapShape stage_shape(Job *job, int64_t channels, int64_t width, int64_t height)
{
    if (channels < 1 || channels > NETWORK_MAX_CHANNELS)
        job_refuse(job, "A map would have %" PRId64 " channels, and the limits are 1 and %d.", channels,
                   NETWORK_MAX_CHANNELS);
    if (width < 1 || height < 1)
        job_refuse(job, "A map would be empty: the picture is too small for this model.");
    if (width > NETWORK_MAX_SIDE || height > NETWORK_MAX_SIDE)
        job_refuse(job, "A map would be %" PRId64 "x%" PRId64 ", and the limit is %d a side.", width, height,
                   NETWORK_MAX_SIDE);
    return (MapShape){(int)channels, (int)width, (int)height};
}

Stage *stage_append(Stages *stages, StageKind kind, Stage *input, MapShape shape)
{
    Stage *stage = job_allocate(stages->job, 1, sizeof(*stage));
    *stage = (Stage){kind, shape, {input}, input != NULL, .operand_repeat = 1, .previous = stages->last};
    *(stages->last ? &stages->last->next : &stages->first) = stage;
    stages->last = stage;
    return stage;
}

Stage *stage_picture(Stages *stages, MapShape shape)
{
    return stage_append(stages, STAGE_PICTURE, NULL, shape);
}

Taps stage_taps(Job *job, int positions, int count)
{
    const int64_t total = (int64_t)positions * count;
    const Taps taps = {count, job_allocate(job, total, sizeof(int32_t)), job_allocate(job, total, sizeof(float))};
    for (int64_t i = 0; i < total; i++)
        taps.weights[i] = 1;
    return taps;
}

/* How many filled positions come before the whole input, or -1 if the taps do anything else. */
static int padding_before(const Taps *taps, int positions, int inputs)
{
    if (taps->count != 1)
        return -1;
    int before = 0;
    while (before < positions && taps->places[before] < 0)
        before++;
    for (int i = before; i < positions; i++) {
        if (taps->places[i] != (i - before < inputs ? i - before : -1))
            return -1;
    }
    return before + inputs <= positions ? before : -1;
}

Stage *stage_convolution(Stages *stages, Stage *input, MapShape shape, Convolution convolution)
{
    if (input->kind == STAGE_SAMPLING && input->sampling.fill == 0) {
        job_spend(stages->job, input->shape.width + input->shape.height);
        const MapShape *inner = &input->inputs[0]->shape;
        const int left = padding_before(&input->sampling.x, input->shape.width, inner->width);
        const int top = padding_before(&input->sampling.y, input->shape.height, inner->height);
        if (left >= 0 && top >= 0) {
            convolution.x.before += left;
            convolution.y.before += top;
            input = input->inputs[0];
        }
    }
    Stage *stage = stage_append(stages, STAGE_CONVOLUTION, input, shape);
    stage->convolution = convolution;
    return stage;
}

static bool repeats_each(const Taps *taps, int positions, int inputs, int times)
{
    if (taps->count != 1 || positions != inputs * times)
        return false;
    for (int i = 0; i < positions; i++) {
        if (taps->places[i] != i / times)
            return false;
    }
    return true;
}

static bool only_picks_pixels(const Sampling *sampling)
{
    return sampling->x.count == 1 && sampling->y.count == 1;
}

static void read_through(Taps *taps, int positions, const Taps *inner)
{
    for (int i = 0; i < positions; i++)
        taps->places[i] = taps->places[i] < 0 ? -1 : inner->places[taps->places[i]];
}

Stage *stage_sampling(Stages *stages, Stage *input, MapShape shape, Sampling sampling)
{
    /* Exporters crop one axis at a time. */
    if (input->kind == STAGE_SAMPLING && only_picks_pixels(&input->sampling) && only_picks_pixels(&sampling) &&
        input->sampling.fill == sampling.fill) {
        read_through(&sampling.x, shape.width, &input->sampling.x);
        read_through(&sampling.y, shape.height, &input->sampling.y);
        input = input->inputs[0];
    }
    /* As a rearrangement, an enlargement by repeats can merge with a pixel shuffle. */
    const int up = shape.width / input->shape.width;
    if (up <= ONNX_MAX_BLOCK && repeats_each(&sampling.x, shape.width, input->shape.width, up) &&
        repeats_each(&sampling.y, shape.height, input->shape.height, up)) {
        Pick *picks = job_allocate(stages->job, up * up * shape.channels, sizeof(*picks));
        for (int i = 0; i < up * up * shape.channels; i++)
            picks[i].channel = (int16_t)(i % shape.channels);
        return stage_rearrangement(stages, &input, 1, shape, (Rearrangement){up, 1, picks});
    }
    Stage *stage = stage_append(stages, STAGE_SAMPLING, input, shape);
    stage->sampling = sampling;
    return stage;
}

static bool is_sigmoid_of(const Stage *stage, const Stage *input)
{
    return stage->kind == STAGE_STEP && stage->step.action == STEP_SIGMOID && stage->inputs[0] == input;
}

Stage *stage_step(Stages *stages, Stage *input, StepAction action, float *constants, Stage *operand)
{
    if (action == STEP_MULTIPLY && operand && (is_sigmoid_of(operand, input) || is_sigmoid_of(input, operand))) {
        input = is_sigmoid_of(operand, input) ? input : operand;
        action = STEP_SILU;
        operand = NULL;
    }
    Stage *stage = stage_append(stages, STAGE_STEP, input, input->shape);
    stage->step = (Step){action, operand ? OPERAND_MAP : constants ? OPERAND_CONSTANTS : OPERAND_NONE};
    stage->step.constants = constants;
    if (operand)
        stage->inputs[stage->input_count++] = operand;
    return stage;
}

bool stage_only_picks_channels(const Stage *stage)
{
    return stage->kind == STAGE_REARRANGEMENT && stage->rearrangement.up == 1 && stage->rearrangement.down == 1;
}

int64_t stage_weights_per_channel(const Stage *convolution)
{
    const Convolution *of = &convolution->convolution;
    return (int64_t)convolution->inputs[0]->shape.channels / of->groups * of->x.size * of->y.size;
}

void stages_count_readers(Stages *stages, Stage *result)
{
    for (Stage *stage = stages->first; stage; stage = stage->next)
        stage->readers = stage == result;
    for (Stage *stage = stages->last; stage; stage = stage->previous) {
        for (int i = 0; stage->readers && i < stage->input_count; i++)
            stage->inputs[i]->readers++;
    }
}

StepAction step_reversed(StepAction action)
{
    switch (action) {
    case STEP_SUBTRACT:
        return STEP_SUBTRACT_FROM;
    case STEP_SUBTRACT_FROM:
        return STEP_SUBTRACT;
    case STEP_DIVIDE:
        return STEP_DIVIDE_INTO;
    case STEP_DIVIDE_INTO:
        return STEP_DIVIDE;
    default:
        return action;
    }
}
