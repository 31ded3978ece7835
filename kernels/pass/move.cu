/* Copies rows, or mirrors them. */
#include "move.cuh"

DEVICE Words4 mirrored(const Words4 &vector, int pixel_bytes)
{
    /* Byte i of the result is byte i ^ (16 - pixel_bytes). */
    const uint32_t selector = 0x3210 ^ 0x1111 * (8 - pixel_bytes);
    const uint32_t *word = vector.word;
    return {{pick_bytes(word[2], word[3], selector), pick_bytes(word[2], word[3], selector ^ 0x4444),
             pick_bytes(word[0], word[1], selector), pick_bytes(word[0], word[1], selector ^ 0x4444)}};
}

/* A thread writes one aligned vector in each of its rows. */
DEVICE void move_rows(const MoveJob &job, bool mirror, int column, int top)
{
    const int row_bytes = job.width * job.pixel_bytes;
    const auto first_byte = [&](int y) { return column * vector_bytes - misalignment(at(job.to, job.to_pitch, 0, y)); };
    Straddle rows[MOVE_ROWS];
    UNROLL
    for (int i = 0; i < MOVE_ROWS; i++) {
        const int y = smaller(top + i, job.height - 1);
        const int x = mirror ? row_bytes - vector_bytes - first_byte(y) : first_byte(y);
        rows[i] =
            load_straddle(at(job.from, job.from_pitch, x, y), larger(-x, 0), smaller(row_bytes - x, vector_bytes));
    }
    UNROLL
    for (int i = 0; i < MOVE_ROWS; i++) {
        const int x = first_byte(top + i);
        if (top + i >= job.height || x >= row_bytes)
            continue;
        const Words4 vector = joined(rows[i]);
        store_part(at(job.to, job.to_pitch, x, top + i), mirror ? mirrored(vector, job.pixel_bytes) : vector, -x,
                   row_bytes - x);
    }
}

KERNEL(KERNEL_NAME, MoveParams, FILL_THREADS_X *FILL_THREADS_Y, 8)
{
    do_block(params, [&](const MoveJob &job, int x, int y) {
        move_rows(job, params.mirrored, x * FILL_THREADS_X + thread_x(), (y * FILL_THREADS_Y + thread_y()) * MOVE_ROWS);
    });
}
