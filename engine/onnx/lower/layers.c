/* Copies the stages out of the job's memory, as layers. */
#include <string.h>

#include <libavutil/error.h>
#include <libavutil/mem.h>

#include "lower.h"

static void *copy_of(Job *job, const void *items, int64_t count, size_t size)
{
    void *copy = av_malloc_array(count, size);
    if (!copy)
        job_out_of_memory(job, AVERROR(ENOMEM));
    return memcpy(copy, items, count * size);
}

static void copy_taps(Job *job, Taps *copy, const Taps *taps, int64_t positions)
{
    copy->count = taps->count;
    copy->places = copy_of(job, taps->places, positions * taps->count, sizeof(*taps->places));
    copy->weights = copy_of(job, taps->weights, positions * taps->count, sizeof(*taps->weights));
}

/* The layer never points into the job's memory, so that it can be freed at any moment. */
static void copy_work(Job *job, Layer *layer, const Stage *stage)
{
    const int channels = stage->shape.channels;
    if (stage->kind == STAGE_CONVOLUTION) {
        const Convolution *from = &stage->convolution;
        layer->kind = LAYER_CONVOLUTION;
        layer->convolution = (Convolution){from->x, from->y, from->groups};
        layer->convolution.weights =
            copy_of(job, from->weights, channels * stage_weights_per_channel(stage), sizeof(float));
        layer->convolution.biases = copy_of(job, from->biases, channels, sizeof(float));
    } else if (stage->kind == STAGE_SAMPLING) {
        layer->kind = LAYER_SAMPLING;
        layer->sampling = (Sampling){.maximum = stage->sampling.maximum, .fill = stage->sampling.fill};
        copy_taps(job, &layer->sampling.x, &stage->sampling.x, stage->shape.width);
        copy_taps(job, &layer->sampling.y, &stage->sampling.y, stage->shape.height);
    } else if (stage->kind == STAGE_REARRANGEMENT) {
        const Rearrangement *from = &stage->rearrangement;
        layer->kind = LAYER_REARRANGEMENT;
        layer->rearrangement = (Rearrangement){from->up, from->down};
        layer->rearrangement.picks = copy_of(job, from->picks, from->up * from->up * channels, sizeof(Pick));
    }
}

static void add_layer(Job *job, Network *network, Stage *stage)
{
    if (network->layer_count == NETWORK_MAX_LAYERS)
        job_refuse(job, "The model has more layers than the limit of %d.", NETWORK_MAX_LAYERS);
    Layer *layer = &network->layers[network->layer_count++];
    layer->shape = stage->shape;
    layer->input_count = stage->kind == STAGE_STEP ? 1 : stage->input_count;
    for (int i = 0; i < layer->input_count; i++)
        layer->inputs[i] = stage->inputs[i]->map;
    copy_work(job, layer, stage);

    const FusedSteps fused = stages_fuse_steps(job, stage);
    fused.last->map = network->layer_count;
    layer->operand = fused.operand ? fused.operand->map : -1;
    layer->operand_repeat = fused.operand_repeat;
    for (; layer->step_count < fused.count; layer->step_count++) {
        Step step = fused.steps[layer->step_count];
        if (step.constants)
            step.constants = copy_of(job, step.constants, stage->shape.channels, sizeof(float));
        layer->steps[layer->step_count] = step;
    }
}

void stages_lower(Stages *stages, Stage *result, Network *network)
{
    result = stages_take_final_shuffle(stages, result, &network->shuffle);
    result = stages_fold(stages, result);
    stages_count_readers(stages, result);

    int most = 0;
    for (const Stage *stage = stages->first; stage && most < NETWORK_MAX_LAYERS; stage = stage->next)
        most++;
    if (!(network->layers = av_calloc(most, sizeof(*network->layers))))
        job_out_of_memory(stages->job, AVERROR(ENOMEM));
    for (Stage *stage = stages->first; stage; stage = stage->next) {
        if (stage->kind == STAGE_PICTURE) {
            network->picture = stage->shape;
            stage->is_placed = true;
        } else if (stage->readers && !stage->is_placed) {
            add_layer(stages->job, network, stage);
        }
    }
}
