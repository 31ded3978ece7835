/* Measurements of fields. Those between tally_begin() and tally_end() make one trip to the GPU and back. */
#pragma once

#include "field_filter.h"
#include "kernels/fields/fields.h"

typedef struct Tallying {
    Turn *turn;
    Video video; /* of the first input, as it is measured */
    TallyParams params;
} Tallying;

/* With a `block` size, whose sides are powers of two, the peak is that of blocks which overlap by half. It may be NULL.
 */
int tally_begin(Tallying *tallying, Turn *turn, const int block[2]);

/* Each of these adds to the Tally what kernels/fields/fields.h says. */
int tally_field_sums(Tallying *tallying, const AVFrame *const frames[3]);
int tally_fit(Tallying *tallying, const AVFrame *const frames[3], bool with_chroma);
int tally_differences(Tallying *tallying, const AVFrame *const frames[2], bool with_chroma);
int tally_combing(Tallying *tallying, const AVFrame *const frames[2], bool with_chroma);

/* Passes a failed `status` on. */
int tally_end(Tallying *tallying, int status);

/* In collect, or after turn_wait(). */
static inline const Tally *tally_of(const Turn *turn)
{
    return turn->results.bytes;
}

/* After tally_fit(): whether the second candidate is the better. */
bool second_fits_better(const Tally *tally);

/* Refuses a block size that tally_begin() cannot take. */
int tally_check_block(const Filter *filter, const int block[2]);

/* That share of the most by which so many samples can differ. */
int64_t tally_threshold(const Turn *turn, int64_t area, double percent);
