/* hqdn3d along rows. A thread walks one row, and writes only the pulls. */
#include "hqdn3d.cuh"

/* A stretch takes long enough to hide the load of the next. It is walked in a loop of legs, since compilers put that
 * load off until the end of any straight code. */
#define STRETCH 64
#define LEG 32

using Stretch = Run<SAMPLE_BYTES, STRETCH>;

/* Past the row's end, its last bytes repeat. */
DEVICE Stretch load_stretch(DeviceAddress row, int first, int count)
{
    constexpr int words = DETAIL_ALIGNMENT / 4;
    const int last = (count - 1) * SAMPLE_BYTES & -DETAIL_ALIGNMENT;
    Stretch stretch;
    UNROLL
    for (int i = 0; i < Stretch::words; i += words) {
        const auto piece = load_run<1, DETAIL_ALIGNMENT>(indexed(row, smaller(first * SAMPLE_BYTES + 4 * i, last), 1));
        UNROLL
        for (int k = 0; k < words; k++)
            stretch.word[i + k] = piece.word[k];
    }
    return stretch;
}

/* Takes a leg off the front of the stretch. */
template <int Channels>
DEVICE void walk_leg(Trail (&trails)[Channels], const Hqdn3dParams &params, const Table &table, Stretch &stretch,
                     DeviceAddress &target)
{
    UNROLL
    for (int run = 0; run < LEG; run += HQDN3D_RUN) {
        Words4 pulls;
        UNROLL
        for (int i = 0; i < HQDN3D_RUN; i++) {
            Trail &trail = trails[i % Channels];
            follow(trail, table, widened(params, stretch, run + i));
            pulls.word[i / 2] = i % 2 ? pick_bytes(pulls.word[i / 2], trail.pull, 0x5410) : trail.pull;
        }
        store(target, pulls);
        target += HQDN3D_TILE_ROWS * RUN_BYTES;
    }
    constexpr int words = LEG * SAMPLE_BYTES / 4;
    UNROLL
    for (int i = words; i < Stretch::words; i++)
        stretch.word[i - words] = stretch.word[i];
}

template <int Channels>
DEVICE void walk_row(const Hqdn3dParams &params, const Hqdn3dJob &job, const Table &table, int y)
{
    const DeviceAddress row = byte_address(job.source, 0, y);
    const int count = job.count;
    Stretch next = load_stretch(row, 0, count);
    /* The first pixel of the top row follows itself, and those below follow nothing. */
    Trail trails[Channels];
    UNROLL
    for (int i = 0; i < Channels; i++)
        trails[i] = {widened(params, next, i), y ? UNRELATED : 0};

    DeviceAddress target = job.across + widened_offset(job, 0, y);
    UNROLL_BY(1)
    for (int first = 0; first < count; first += STRETCH) {
        Stretch stretch = next;
        next = load_stretch(row, first + STRETCH, count);
        UNROLL_BY(1)
        for (int x = first; x < smaller(first + STRETCH, count); x += LEG)
            walk_leg(trails, params, table, stretch, target);
    }
}

KERNEL(KERNEL_NAME, Hqdn3dParams, HQDN3D_TILE_ROWS, 1)
{
    SHARED(Words4, entries, TABLE_QUADS);
    const Hqdn3dJob &job = params.jobs[block_y()];
    const int top = block_x() * HQDN3D_TILE_ROWS;
    if (top >= job.rows)
        return;
    const Table table = stage_table<HQDN3D_TILE_ROWS>(job.spatial, entries);
    barrier();
    const int y = top + thread_x();
    if (y >= job.rows)
        return;
    if (job.channels == 1)
        walk_row<1>(params, job, table, y);
    else if (job.channels == 2)
        walk_row<2>(params, job, table, y);
    else
        walk_row<4>(params, job, table, y);
}
