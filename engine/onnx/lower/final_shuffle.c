#include "lower.h"

/* The tail is the steps that lead to the result, and the pieces that they start from. Returns by how much all of those
 * enlarge, or 1 if they differ. */
static int mark_tail(Piece *result)
{
    int up = 0;
    result->is_in_tail = true;
    for (Piece *piece = result; piece; piece = piece->previous) {
        if (!piece->is_in_tail)
            continue;
        if (piece->kind == PIECE_STEP) {
            for (int i = 0; i < piece->input_count; i++)
                piece->inputs[i]->is_in_tail = true;
        } else if (piece->kind == PIECE_REARRANGEMENT && (!up || up == piece->rearrangement.up)) {
            up = piece->rearrangement.up;
        } else {
            return 1;
        }
    }
    return up;
}

static Piece *unshuffled_rearrangement(Pieces *pieces, const Piece *piece)
{
    const int up = piece->rearrangement.up, phases = up * up, channels = piece->shape.channels;
    const MapShape shape = {channels * phases, piece->shape.width / up, piece->shape.height / up};
    Pick *picks = job_allocate(pieces->job, shape.channels, sizeof(*picks));
    for (int c = 0; c < shape.channels; c++)
        picks[c] = piece->rearrangement.picks[c % phases * channels + c / phases];
    return piece_rearrangement(pieces, piece->inputs, piece->input_count, shape,
                               (Rearrangement){1, piece->rearrangement.down, picks});
}

static Piece *unshuffled_step(Pieces *pieces, const Piece *piece, int phases)
{
    float *constants = NULL;
    if (piece->step.constants) {
        constants = job_allocate(pieces->job, piece->shape.channels * phases, sizeof(*constants));
        for (int c = 0; c < piece->shape.channels * phases; c++)
            constants[c] = piece->step.constants[c / phases];
    }
    return piece_step(pieces, piece->inputs[0]->replacement, piece->step.action, constants,
                      piece->input_count > 1 ? piece->inputs[1]->replacement : NULL);
}

Piece *pieces_take_final_shuffle(Pieces *pieces, Piece *result, int *shuffle)
{
    const int up = *shuffle = mark_tail(result);
    if (up == 1)
        return result;
    for (Piece *piece = pieces->first; piece; piece = piece->next) {
        if (piece->is_in_tail)
            piece->replacement = piece->kind == PIECE_STEP ? unshuffled_step(pieces, piece, up * up)
                                                           : unshuffled_rearrangement(pieces, piece);
    }
    Piece *unshuffled = result->replacement;
    /* A layer in between may read the shuffled values too. */
    for (Piece *piece = pieces->first; piece; piece = piece->next)
        piece->replacement = NULL;
    return unshuffled;
}
