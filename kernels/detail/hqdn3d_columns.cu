/* hqdn3d down columns and through time. A block goes down a column of tiles. While its walkers find the pulls for one
 * tile in shared memory, its carriers finish the tile above and fetch the one below. */
#include "hqdn3d.cuh"

#define WALKERS HQDN3D_TILE_SAMPLES
#define CARRIERS (HQDN3D_COLUMN_THREADS - WALKERS)
#define ROW_RUNS (HQDN3D_TILE_SAMPLES / HQDN3D_RUN)

/* Replaces samples by their pulls. */
DEVICE void walk_column(Trail &trail, const Table &table, Words4 *tile, bool is_top)
{
    uint16_t *column = reinterpret_cast<uint16_t *>(tile) + thread_x();
    int samples[HQDN3D_TILE_ROWS];
    UNROLL
    for (int row = 0; row < HQDN3D_TILE_ROWS; row++)
        samples[row] = column[row * HQDN3D_TILE_SAMPLES];
    if (is_top)
        trail = {samples[0], UNRELATED};
    UNROLL
    for (int row = 0; row < HQDN3D_TILE_ROWS; row++) {
        follow(trail, table, samples[row]);
        /* A plain copy makes compilers load 16 bits and extend the sign inside the chain. */
        column[row * HQDN3D_TILE_SAMPLES] = pick_bytes(trail.pull, 0, 0x3210);
    }
}

DEVICE uint32_t result_of(int sample, int pull)
{
    return clamp(sample + pull, 0, HQDN3D_HIGHEST);
}

DEVICE int pull_in(const Words4 &pulls, int index)
{
    return static_cast<short>(half_of(pulls.word[index / 2], index));
}

template <typename Value>
DEVICE Words4 packed(Value value)
{
    Words4 words;
    UNROLL
    for (int i = 0; i < 4; i++)
        words.word[i] = pick_bytes(value(2 * i), value(2 * i + 1), 0x5410);
    return words;
}

DEVICE Run<SAMPLE_BYTES, HQDN3D_RUN> load_source(const Hqdn3dJob &job, int x, int y)
{
    return load_run<SAMPLE_BYTES, HQDN3D_RUN>(byte_address(job.source, x * SAMPLE_BYTES, y));
}

DEVICE void finish_run(const Hqdn3dParams &params, const Hqdn3dJob &job, const Table &table, int x, int y,
                       const Words4 &samples, const Words4 &pulls, Words4 previous)
{
    if (params.starts) {
        const auto source = load_source(job, x, y);
        previous = packed([&](int i) { return widened(params, source, i); });
    }
    const Words4 results = packed([&](int i) {
        const int smoothed = result_of(half_of(samples.word[i / 2], i), pull_in(pulls, i));
        return result_of(smoothed, pull_for(table, half_of(previous.word[i / 2], i) - smoothed));
    });
    store(job.previous + widened_offset(job, x, y), results);

    Run<SAMPLE_BYTES, HQDN3D_RUN> run;
    UNROLL
    for (int i = 0; i < run.words; i++) {
        if (SAMPLE_BYTES == 1)
            run.word[i] = pick_bytes(results.word[2 * i % 4], results.word[2 * i % 4 + 1], 0x7531);
        else
            run.word[i] = results.word[i] >> params.spare_bits & params.mask;
    }
    write_run(job, x, y, run);
}

/* What a carrier keeps from one tile to the next. It asks memory for the first three a tile before it needs them. */
struct Cargo {
    Run<SAMPLE_BYTES, HQDN3D_RUN> source;
    Words4 across, previous;
    Words4 handed_over[2]; /* the samples that it gave the walkers, latest first */
};

/* `y` is the carrier's row in the tile that is being walked, and `slot` its place in the other one. */
DEVICE void carry(const Hqdn3dParams &params, const Hqdn3dJob &job, const Table &table, Cargo &held, Words4 &slot,
                  int x, int y)
{
    const auto is_inside = [&](int row) { return x < job.count && row >= 0 && row < job.rows; };
    const Words4 pulls = slot;
    const Words4 samples = held.handed_over[1];
    const Words4 previous = held.previous;
    held.handed_over[1] = held.handed_over[0];
    slot = held.handed_over[0] =
        packed([&](int i) { return result_of(widened(params, held.source, i), pull_in(held.across, i)); });

    const int ahead = y + 2 * HQDN3D_TILE_ROWS;
    if (is_inside(ahead)) {
        held.source = load_source(job, x, ahead);
        held.across = load<Words4>(job.across + widened_offset(job, x, ahead));
    }
    /* Only this thread writes there, and later. */
    if (is_inside(y) && !params.starts)
        held.previous = load<Words4>(job.previous + widened_offset(job, x, y));
    if (is_inside(y - HQDN3D_TILE_ROWS))
        finish_run(params, job, table, x, y - HQDN3D_TILE_ROWS, samples, pulls, previous);
}

KERNEL(KERNEL_NAME, Hqdn3dParams, HQDN3D_COLUMN_THREADS, 2)
{
    SHARED(Words4, spatial_entries, TABLE_QUADS);
    SHARED(Words4, temporal_entries, TABLE_QUADS);
    SHARED(Words4, tiles, 2 * CARRIERS);
    const Hqdn3dJob &job = params.jobs[block_y()];
    if (block_x() >= job.tile_columns)
        return;
    const Table spatial = stage_table<HQDN3D_COLUMN_THREADS>(job.spatial, spatial_entries);
    const Table temporal = stage_table<HQDN3D_COLUMN_THREADS>(job.temporal, temporal_entries);

    const int carrier = thread_x() - WALKERS;
    const int x = block_x() * HQDN3D_TILE_SAMPLES + carrier % ROW_RUNS * HQDN3D_RUN;
    Trail trail = {};
    Cargo held = {};
    int walked = 0;
    UNROLL_BY(1)
    for (int top = -2 * HQDN3D_TILE_ROWS; top < job.rows + HQDN3D_TILE_ROWS; top += HQDN3D_TILE_ROWS) {
        if (carrier >= 0)
            carry(params, job, temporal, held, tiles[CARRIERS - walked + carrier], x, top + carrier / ROW_RUNS);
        else if (top >= 0 && top < job.rows)
            walk_column(trail, spatial, tiles + walked, top == 0);
        barrier();
        walked = CARRIERS - walked;
    }
}
