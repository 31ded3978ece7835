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

/* The bytes of three pixels side by side, and a zero. */
template <int Lanes>
DEVICE uint32_t three_around(const WideRow &row, int i)
{
    const int first = i - Lanes + Row::count;
    const auto word = [&](int index) { return row.parts[index / 4].vector.word[index % 4]; };
    const uint32_t selector = first % 4 * 0x111 + Lanes * 0x210;
    return pick_bytes(word(first / 4), word(first / 4 + 1), selector) & 0xFFFFFF;
}

/* How badly three pixels above match three below. */
template <int Lanes>
DEVICE int mismatch_of(const WideRow &above, int up, const WideRow &below, int down)
{
    if constexpr (SAMPLE_BYTES == 1)
        return static_cast<int>(
            add_byte_distances(three_around<Lanes>(above, up), three_around<Lanes>(below, down), 0));
    int sum = 0;
    UNROLL
    for (int k = -Lanes; k <= Lanes; k += Lanes)
        sum += distance(code(above, up + k), code(below, down + k));
    return sum;
}

/* A pixel has `Lanes` samples. */
template <int Lanes>
DEVICE int guess_at(const WideRow &above, const WideRow &below, int i, bool may_slant)
{
    const auto mismatch = [&](int slant) {
        return mismatch_of<Lanes>(above, i + slant * Lanes, below, i - slant * Lanes);
    };
    const auto ends = [&](int slant) { return code(above, i + slant * Lanes) + code(below, i - slant * Lanes); };
    int least = may_slant ? mismatch(0) - 1 : -1;
    int sum = ends(0);
    UNROLL
    for (int side = -1; side <= 1; side += 2) {
        /* The flatter direction counts only if the steeper one on its side was an improvement. */
        const int steep = mismatch(side);
        const int flat = mismatch(2 * side);
        const bool improves = steep < least;
        least = either(improves, least, smaller(steep, flat));
        sum = either(improves, sum, either(flat < steep, ends(side), ends(2 * side)));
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
