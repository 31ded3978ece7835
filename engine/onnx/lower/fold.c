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

static bool fold_linear_step(Job *job, const Piece *piece)
{
    Piece *input = piece->inputs[0];
    if (!piece->step.constants || input->kind != PIECE_CONVOLUTION || input->readers > 1)
        return false;
    const int64_t count = piece_weights_per_channel(input);
    float *weights = input->convolution.weights, *biases = input->convolution.biases;
    for (int c = 0; c < piece->shape.channels; c++) {
        const double scale = as_linear(&piece->step, c).scale;
        for (int64_t i = c * count; i < (c + 1) * count; i++) {
            if (!(fabs(weights[i] * scale) <= LARGEST_HALF))
                return false;
        }
        job_spend(job, 2.0 * (double)count);
    }
    for (int c = 0; c < piece->shape.channels; c++) {
        const Linear linear = as_linear(&piece->step, c);
        for (int64_t i = c * count; i < (c + 1) * count; i++)
            weights[i] = (float)(weights[i] * linear.scale);
        biases[c] = (float)(biases[c] * linear.scale + linear.bias);
    }
    return true;
}

static float *picked_rows(Job *job, const float *rows, int64_t length, const Piece *picker)
{
    float *picked = job_allocate(job, picker->shape.channels * length, sizeof(*picked));
    for (int c = 0; c < picker->shape.channels; c++)
        memcpy(picked + c * length, rows + picker->rearrangement.picks[c].channel * length, length * sizeof(*rows));
    return picked;
}

/* Has a convolution, and the steps after it, make the picked channels in the first place. */
static bool fold_channel_picks(Job *job, const Piece *piece)
{
    if (!piece_only_picks_channels(piece) || piece->input_count > 1 ||
        piece->shape.channels > piece->inputs[0]->shape.channels)
        return false;
    for (int c = 0; c < piece->shape.channels; c++) {
        if (piece->rearrangement.picks[c].input < 0)
            return false;
    }
    Piece *source = piece->inputs[0];
    for (; source->kind == PIECE_STEP && source->input_count == 1 && source->readers == 1; source = source->inputs[0])
        job_spend(job, 1);
    if (source->kind != PIECE_CONVOLUTION || source->readers > 1 || source->convolution.groups > 1)
        return false;
    for (Piece *step = piece->inputs[0]; step != source; step = step->inputs[0]) {
        step->shape = piece->shape;
        if (step->step.constants)
            step->step.constants = picked_rows(job, step->step.constants, 1, piece);
    }
    Convolution *convolution = &source->convolution;
    convolution->weights = picked_rows(job, convolution->weights, piece_weights_per_channel(source), piece);
    convolution->biases = picked_rows(job, convolution->biases, 1, piece);
    source->shape = piece->shape;
    return true;
}

/* How many times in a row it has each channel of its input, or 0 if it does something else. */
static int channel_repeat(const Piece *piece)
{
    if (!piece_only_picks_channels(piece) || piece->shape.channels % piece->inputs[0]->shape.channels)
        return 0;
    const int repeat = piece->shape.channels / piece->inputs[0]->shape.channels;
    for (int c = 0; c < piece->shape.channels; c++) {
        if (piece->rearrangement.picks[c].input || piece->rearrangement.picks[c].channel != c / repeat)
            return 0;
    }
    return repeat;
}

static void fold_repeated_operand(Piece *piece)
{
    if (channel_repeat(piece->inputs[0]) && !channel_repeat(piece->inputs[1])) {
        FFSWAP(Piece *, piece->inputs[0], piece->inputs[1]);
        piece->step.action = step_reversed(piece->step.action);
    }
    const int repeat = channel_repeat(piece->inputs[1]);
    if (repeat) {
        piece->operand_repeat = repeat;
        piece->inputs[1] = piece->inputs[1]->inputs[0];
    }
}

Piece *pieces_fold(Pieces *pieces, Piece *result)
{
    pieces_count_readers(pieces, result);
    for (Piece *piece = pieces->first; piece; piece = piece->next) {
        if (!piece->readers)
            continue;
        for (int i = 0; i < piece->input_count; i++) {
            if (piece->inputs[i]->replacement)
                piece->inputs[i] = piece->inputs[i]->replacement;
        }
        if (piece->kind == PIECE_STEP ? fold_linear_step(pieces->job, piece) : fold_channel_picks(pieces->job, piece)) {
            piece->replacement = piece->inputs[0];
            piece->replacement->readers = piece->readers;
        }
    }
    /* Only now, since it gives pieces more readers than were counted. */
    for (Piece *piece = pieces->first; piece; piece = piece->next) {
        if (piece->readers && piece->kind == PIECE_STEP && piece->input_count > 1)
            fold_repeated_operand(piece);
    }
    return result->replacement ? result->replacement : result;
}
