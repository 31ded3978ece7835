#include "piece.h"

#include <inttypes.h>

MapShape piece_shape(Job *job, int64_t channels, int64_t width, int64_t height)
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

Piece *piece_append(Pieces *pieces, PieceKind kind, Piece *input, MapShape shape)
{
    Piece *piece = job_allocate(pieces->job, 1, sizeof(*piece));
    *piece = (Piece){kind, shape, {input}, input != NULL, .operand_repeat = 1, .previous = pieces->last};
    *(pieces->last ? &pieces->last->next : &pieces->first) = piece;
    pieces->last = piece;
    return piece;
}

Piece *piece_picture(Pieces *pieces, MapShape shape)
{
    return piece_append(pieces, PIECE_PICTURE, NULL, shape);
}

Taps piece_taps(Job *job, int positions, int count)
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

Piece *piece_convolution(Pieces *pieces, Piece *input, MapShape shape, Convolution convolution)
{
    if (input->kind == PIECE_SAMPLING && input->sampling.fill == 0) {
        job_spend(pieces->job, input->shape.width + input->shape.height);
        const MapShape *inner = &input->inputs[0]->shape;
        const int left = padding_before(&input->sampling.x, input->shape.width, inner->width);
        const int top = padding_before(&input->sampling.y, input->shape.height, inner->height);
        if (left >= 0 && top >= 0) {
            convolution.x.before += left;
            convolution.y.before += top;
            input = input->inputs[0];
        }
    }
    Piece *piece = piece_append(pieces, PIECE_CONVOLUTION, input, shape);
    piece->convolution = convolution;
    return piece;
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

Piece *piece_sampling(Pieces *pieces, Piece *input, MapShape shape, Sampling sampling)
{
    /* Exporters crop one axis at a time. */
    if (input->kind == PIECE_SAMPLING && only_picks_pixels(&input->sampling) && only_picks_pixels(&sampling) &&
        input->sampling.fill == sampling.fill) {
        read_through(&sampling.x, shape.width, &input->sampling.x);
        read_through(&sampling.y, shape.height, &input->sampling.y);
        input = input->inputs[0];
    }
    /* As a rearrangement, an enlargement by repeats can merge with a pixel shuffle. */
    const int up = shape.width / input->shape.width;
    if (up <= ONNX_MAX_BLOCK && repeats_each(&sampling.x, shape.width, input->shape.width, up) &&
        repeats_each(&sampling.y, shape.height, input->shape.height, up)) {
        Pick *picks = job_allocate(pieces->job, up * up * shape.channels, sizeof(*picks));
        for (int i = 0; i < up * up * shape.channels; i++)
            picks[i].channel = (int16_t)(i % shape.channels);
        return piece_rearrangement(pieces, &input, 1, shape, (Rearrangement){up, 1, picks});
    }
    Piece *piece = piece_append(pieces, PIECE_SAMPLING, input, shape);
    piece->sampling = sampling;
    return piece;
}

static bool is_sigmoid_of(const Piece *piece, const Piece *input)
{
    return piece->kind == PIECE_STEP && piece->step.action == STEP_SIGMOID && piece->inputs[0] == input;
}

Piece *piece_step(Pieces *pieces, Piece *input, StepAction action, float *constants, Piece *operand)
{
    if (action == STEP_MULTIPLY && operand && (is_sigmoid_of(operand, input) || is_sigmoid_of(input, operand))) {
        input = is_sigmoid_of(operand, input) ? input : operand;
        action = STEP_SILU;
        operand = NULL;
    }
    Piece *piece = piece_append(pieces, PIECE_STEP, input, input->shape);
    piece->step = (Step){action, operand ? OPERAND_MAP : constants ? OPERAND_CONSTANTS : OPERAND_NONE};
    piece->step.constants = constants;
    if (operand)
        piece->inputs[piece->input_count++] = operand;
    return piece;
}

bool piece_only_picks_channels(const Piece *piece)
{
    return piece->kind == PIECE_REARRANGEMENT && piece->rearrangement.up == 1 && piece->rearrangement.down == 1;
}

int64_t piece_weights_per_channel(const Piece *convolution)
{
    const Convolution *of = &convolution->convolution;
    return (int64_t)convolution->inputs[0]->shape.channels / of->groups * of->x.size * of->y.size;
}

void pieces_count_readers(Pieces *pieces, Piece *result)
{
    for (Piece *piece = pieces->first; piece; piece = piece->next)
        piece->readers = piece == result;
    for (Piece *piece = pieces->last; piece; piece = piece->previous) {
        for (int i = 0; piece->readers && i < piece->input_count; i++)
            piece->inputs[i]->readers++;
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
