/* Makes one rearrangement of two in a row, and none of one that changes nothing. */
#include "piece.h"

static int pick_count(const Piece *piece)
{
    return piece->rearrangement.up * piece->rearrangement.up * piece->shape.channels;
}

/* Returns its index, or -1 if there is no room. */
static int add_input(Piece *piece, Piece *input)
{
    for (int i = 0; i < piece->input_count; i++) {
        if (piece->inputs[i] == input)
            return i;
    }
    if (piece->input_count == LAYER_MAX_INPUTS)
        return -1;
    piece->inputs[piece->input_count] = input;
    return piece->input_count++;
}

/* Reads past the inputs that only pick channels, and drops those that nothing is picked from. */
static void skip_channel_picks(Job *job, Piece *piece)
{
    Piece merged = *piece;
    merged.input_count = 0;
    merged.rearrangement.picks = job_allocate(job, pick_count(piece), sizeof(Pick));
    for (int i = 0; i < pick_count(piece); i++) {
        Pick pick = piece->rearrangement.picks[i];
        Piece *source = pick.input < 0 ? NULL : piece->inputs[pick.input];
        if (source && piece_only_picks_channels(source)) {
            const Pick inner = source->rearrangement.picks[pick.channel];
            pick.channel = inner.channel;
            source = inner.input < 0 ? NULL : source->inputs[inner.input];
        }
        pick.input = (int16_t)(source ? add_input(&merged, source) : -1);
        if (source && pick.input < 0)
            return;
        merged.rearrangement.picks[i] = pick;
    }
    if (merged.input_count)
        *piece = merged;
}

static void merge_with_only_input(Job *job, Piece *piece)
{
    const Piece *inner = piece->inputs[0];
    const Rearrangement outer = piece->rearrangement;
    if (piece->input_count > 1 || inner->kind != PIECE_REARRANGEMENT || outer.down > 1 ||
        outer.up * inner->rearrangement.up > ONNX_MAX_BLOCK)
        return;
    const int up = outer.up * inner->rearrangement.up, channels = piece->shape.channels;
    Pick *picks = job_allocate(job, up * up * channels, sizeof(*picks));
    for (int i = 0; i < up * up * channels; i++) {
        const int x = i / channels % up, y = i / channels / up;
        const Pick pick = outer.picks[(y % outer.up * outer.up + x % outer.up) * channels + i % channels];
        const int phase = y / outer.up * inner->rearrangement.up + x / outer.up;
        picks[i] = pick.input < 0 ? pick : inner->rearrangement.picks[phase * inner->shape.channels + pick.channel];
    }
    piece->rearrangement = (Rearrangement){up, inner->rearrangement.down, picks};
    piece->input_count = inner->input_count;
    for (int i = 0; i < inner->input_count; i++)
        piece->inputs[i] = inner->inputs[i];
}

static bool changes_nothing(const Piece *piece)
{
    if (!piece_only_picks_channels(piece) || piece->shape.channels != piece->inputs[0]->shape.channels)
        return false;
    for (int c = 0; c < piece->shape.channels; c++) {
        if (piece->rearrangement.picks[c].input || piece->rearrangement.picks[c].channel != c)
            return false;
    }
    return true;
}

Piece *piece_rearrangement(Pieces *pieces, Piece *const *inputs, int input_count, MapShape shape,
                           Rearrangement rearrangement)
{
    Piece *piece = piece_append(pieces, PIECE_REARRANGEMENT, inputs[0], shape);
    piece->rearrangement = rearrangement;
    for (; piece->input_count < input_count; piece->input_count++)
        piece->inputs[piece->input_count] = inputs[piece->input_count];
    if (changes_nothing(piece))
        return inputs[0];
    skip_channel_picks(pieces->job, piece);
    merge_with_only_input(pieces->job, piece);
    return changes_nothing(piece) ? piece->inputs[0] : piece;
}
