/* Transposes planes. */
#include "move.cuh"

/* Column `x` of a square, as a row. The compiler shares the first shuffles between neighbouring columns. */
template <int Bytes>
DEVICE Words4 column_of(const Words4 (&rows)[vector_bytes / Bytes], int x)
{
    Words4 column;
    UNROLL
    for (int i = 0; i < 4; i++) {
        if constexpr (Bytes == 1) {
            const uint32_t pairs = x & 2 ? 0x7362 : 0x5140;
            column.word[i] = pick_bytes(pick_bytes(rows[4 * i].word[x / 4], rows[4 * i + 1].word[x / 4], pairs),
                                        pick_bytes(rows[4 * i + 2].word[x / 4], rows[4 * i + 3].word[x / 4], pairs),
                                        x & 1 ? 0x7632 : 0x5410);
        } else if constexpr (Bytes == 2) {
            column.word[i] = pick_bytes(rows[2 * i].word[x / 2], rows[2 * i + 1].word[x / 2], x & 1 ? 0x7632 : 0x5410);
        } else {
            constexpr int words = Bytes / 4;
            column.word[i] = rows[i / words].word[x * words + i % words];
        }
    }
    return column;
}

/* Squares are laid out so that both their rows and their columns are aligned vectors. */
template <int Bytes>
DEVICE void turn_square(const MoveJob &job, int across, int down)
{
    constexpr int side = vector_bytes / Bytes;
    const int left = across * side - misalignment(job.from) / Bytes;
    const int top = down * side - misalignment(job.to) / Bytes;
    if (left >= job.width || top >= job.height)
        return;
    Words4 rows[side];
    UNROLL
    for (int y = 0; y < side; y++)
        rows[y] = load<Words4>(at(job.from, job.from_pitch, left * Bytes, clamp(top + y, 0, job.height - 1)));
    UNROLL
    for (int x = 0; x < side; x++) {
        if (left + x >= 0 && left + x < job.width)
            store_part(at(job.to, job.to_pitch, top * Bytes, left + x), column_of<Bytes>(rows, x), -top * Bytes,
                       (job.height - top) * Bytes);
    }
}

/* For planes whose rows do not share an alignment. */
DEVICE void turn_bytes(const MoveJob &job, int across, int down)
{
    const int bytes = job.pixel_bytes;
    const int side = vector_bytes / bytes;
    for (int x = across * side; x < smaller((across + 1) * side, job.width); x++) {
        for (int i = down * vector_bytes; i < smaller((down + 1) * vector_bytes, job.height * bytes); i++)
            store_unsigned<1>(at(job.to, job.to_pitch, i, x),
                              load_unsigned<1>(at(job.from, job.from_pitch, x * bytes + i % bytes, i / bytes)));
    }
}

DEVICE void turn(const MoveJob &job, int across, int down)
{
    if ((job.from_pitch | job.to_pitch) % vector_bytes || misalignment(job.from) & (job.pixel_bytes - 1))
        turn_bytes(job, across, down);
    else if (job.pixel_bytes == 1)
        turn_square<1>(job, across, down);
    else if (job.pixel_bytes == 2)
        turn_square<2>(job, across, down);
    else if (job.pixel_bytes == 4)
        turn_square<4>(job, across, down);
    else
        turn_square<8>(job, across, down);
}

KERNEL(KERNEL_NAME, MoveParams, FILL_THREADS_X *FILL_THREADS_Y, 5)
{
    do_block(params, [](const MoveJob &job, int x, int y) {
        const int thread = thread_y() * FILL_THREADS_X + thread_x();
        turn(job, x * TURN_SQUARES_X + thread / TURN_SQUARES_Y, y * TURN_SQUARES_Y + thread % TURN_SQUARES_Y);
    });
}
