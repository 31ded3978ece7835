/* Copies the pieces out of the job's memory, as layers. */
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
static void copy_work(Job *job, Layer *layer, const Piece *piece)
{
    const int channels = piece->shape.channels;
    if (piece->kind == PIECE_CONVOLUTION) {
        const Convolution *from = &piece->convolution;
        layer->kind = LAYER_CONVOLUTION;
        layer->convolution = (Convolution){from->x, from->y, from->groups};
        layer->convolution.weights =
            copy_of(job, from->weights, channels * piece_weights_per_channel(piece), sizeof(float));
        layer->convolution.biases = copy_of(job, from->biases, channels, sizeof(float));
    } else if (piece->kind == PIECE_SAMPLING) {
        layer->kind = LAYER_SAMPLING;
        layer->sampling = (Sampling){.maximum = piece->sampling.maximum, .fill = piece->sampling.fill};
        copy_taps(job, &layer->sampling.x, &piece->sampling.x, piece->shape.width);
        copy_taps(job, &layer->sampling.y, &piece->sampling.y, piece->shape.height);
    } else if (piece->kind == PIECE_REARRANGEMENT) {
        const Rearrangement *from = &piece->rearrangement;
        layer->kind = LAYER_REARRANGEMENT;
        layer->rearrangement = (Rearrangement){from->up, from->down};
        layer->rearrangement.picks = copy_of(job, from->picks, from->up * from->up * channels, sizeof(Pick));
    }
}

static void add_layer(Job *job, Network *network, Piece *piece)
{
    if (network->layer_count == NETWORK_MAX_LAYERS)
        job_give_up(job, ONNX_TOO_LARGE, "The model has more layers than the limit of %d.", NETWORK_MAX_LAYERS);
    Layer *layer = &network->layers[network->layer_count++];
    layer->shape = piece->shape;
    layer->input_count = piece->kind == PIECE_STEP ? 1 : piece->input_count;
    for (int i = 0; i < layer->input_count; i++)
        layer->inputs[i] = piece->inputs[i]->map;
    copy_work(job, layer, piece);

    const FusedSteps fused = pieces_fuse_steps(job, piece);
    fused.last->map = network->layer_count;
    layer->operand = fused.operand ? fused.operand->map : -1;
    layer->operand_repeat = fused.operand_repeat;
    for (; layer->step_count < fused.count; layer->step_count++) {
        Step step = fused.steps[layer->step_count];
        if (step.constants)
            step.constants = copy_of(job, step.constants, piece->shape.channels, sizeof(float));
        layer->steps[layer->step_count] = step;
    }
}

void pieces_lower(Pieces *pieces, Piece *result, Network *network)
{
    result = pieces_take_final_shuffle(pieces, result, &network->shuffle);
    result = pieces_fold(pieces, result);
    pieces_count_readers(pieces, result);

    int most = 0;
    for (const Piece *piece = pieces->first; piece && most < NETWORK_MAX_LAYERS; piece = piece->next)
        most++;
    if (!(network->layers = av_calloc(most, sizeof(*network->layers))))
        job_out_of_memory(pieces->job, AVERROR(ENOMEM));
    for (Piece *piece = pieces->first; piece; piece = piece->next) {
        if (piece->kind == PIECE_PICTURE) {
            network->picture = piece->shape;
            piece->is_placed = true;
        } else if (piece->readers && !piece->is_placed) {
            add_layer(pieces->job, network, piece);
        }
    }
}
