/* yadif guesses along whichever of five directions joins the rows above and below best. */
#include "deinterlace.cuh"

#define REACH 3 /* pixels to each side; nearer to an edge, the guess goes straight down */

/* A thread's vector with those on each side. */
struct WideRow {
    Row parts[3];
};

DEVICE WideRow widened(const Gap &gap, const Row &middle, int down)
{
    WideRow row = {{{}, middle, {}}};
    const FieldPlanes &planes = gap.params.planes;
    if (gap.offset)
        row.parts[0] = load_codes<SAMPLE_BYTES>(planes, gap.plane, NOW, gap.offset - VECTOR_ALIGNMENT, gap.y + down);
    if (gap.offset + VECTOR_ALIGNMENT < row_bytes(gap.plane))
        row.parts[2] = load_codes<SAMPLE_BYTES>(planes, gap.plane, NOW, gap.offset + VECTOR_ALIGNMENT, gap.y + down);
    return row;
}

DEVICE int code(const WideRow &row, int i)
{
    return code(row.parts[(i + Row::count) / Row::count], (i + Row::count) % Row::count);
}

/* A pixel has `Lanes` samples. */
template <int Lanes>
DEVICE int guess_at(const WideRow &above, const WideRow &below, int i, bool may_slant)
{
    const auto mismatch = [&](int slant) {
        int sum = 0;
        UNROLL
        for (int k = -1; k <= 1; k++)
            sum += distance(code(above, i + (k + slant) * Lanes), code(below, i + (k - slant) * Lanes));
        return sum;
    };
    int least = may_slant ? mismatch(0) - 1 : -1;
    int sum = code(above, i) + code(below, i);
    UNROLL
    for (int side = -1; side <= 1; side += 2) {
        /* The flatter direction counts only if the steeper one on its side was an improvement. */
        bool improves = true;
        UNROLL
        for (int slant = side; slant != 3 * side; slant += side) {
            const int own = mismatch(slant);
            improves &= own < least;
            least = either(improves, least, own);
            sum = either(improves, sum, code(above, i + slant * Lanes) + code(below, i - slant * Lanes));
        }
    }
    return sum >> 1;
}

template <int Lanes>
DEVICE Row fill_gap(const Gap &gap)
{
    const int rows = gap.plane.rows;
    const int up = gap.y ? -1 : 1;
    const int down = gap.y + 1 < rows ? 1 : -1;
    const Surroundings around = surroundings_of(gap, {up, down}, {2 * up, 2 * down});
    const WideRow above = widened(gap, around.now[0], up);
    const WideRow below = widened(gap, around.now[1], down);
    const bool checks = !gap.params.skips_check && gap.y != 1 && gap.y + 2 != rows;
    const int first = gap.offset / SAMPLE_BYTES / Lanes - REACH;
    const uint32_t inner = larger(gap.plane.width - 2 * REACH, 0);
    return make_codes<SAMPLE_BYTES>([&](int i) {
        const Motion motion = motion_at(around, i);
        const int guess = guess_at<Lanes>(above, below, i, static_cast<uint32_t>(first + i / Lanes) < inner);
        return within(guess, motion.mean, checks ? larger(motion.amount, motion.combing) : motion.amount);
    });
}

KERNEL(KERNEL_NAME, DeinterlaceParams, FIELD_THREADS, 5)
{
    deinterlace(params, [](const Gap &gap) {
        return gap.plane.of[0].step == SAMPLE_BYTES ? fill_gap<1>(gap) : fill_gap<2>(gap);
    });
}
