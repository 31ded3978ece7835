#include "matrix_resampling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/mem.h>

#include "hwctx/device.h"
#include "kernels/pass/resample_matrix.h"
#include "video/band_weights.h"

#define MAX_SMALL_TILE_RATIO 4
#define MAX_RATIO 64        /* which keeps the starts of groups within 32 bits */
#define MAX_ROWS 256        /* that four outputs read; longer sums take too few warps */
#define OLDEST_DRIVER 10020 /* that takes PTX 6.5 */
/* The kernel's samples are subnormal halves, and its weights down are scaled up. */
#define SUM_EXPONENT (BAND_EXPONENT - 24)

DECLARE_GPU_KERNEL(resample_matrix);
DECLARE_GPU_KERNEL(resample_matrix_small);

typedef struct BandTable {
    BandSpec spec;
    BandAxis axis; /* without weights if the kernel cannot take the spec */
    GpuBuffer buffer;
} BandTable;

struct MatrixTables {
    struct {
        /* For each place in a vector at which rows may start, so that a moving crop builds none twice. */
        BandTable across[VECTOR_ALIGNMENT];
        BandTable down;
    } jobs[RESAMPLE_MAX_JOBS];
};

static int update_table(BandTable *table, GpuStream *stream, const BandSpec *spec, BandAxis *axis)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false miss only rebuilds the table
    if (memcmp(&table->spec, spec, sizeof(*spec)) != 0) {
        table->spec.outputs = 0;
        uint16_t *weights;
        const int size = band_weights_build(spec, &table->axis, &weights);
        const int status = size > 0 ? gpu_buffer_write(stream, &table->buffer, weights, size) : size;
        av_free(weights);
        if (status < 0)
            return status;
        table->axis.weights = size ? table->buffer.address : 0;
        table->spec = *spec;
    }
    *axis = table->axis;
    return axis->weights != 0;
}

static BandSpec plain_spec(const WeightsSpec *given, int outputs)
{
    return (BandSpec){{given->start, given->step, given->resampler, given->in_pixels, given->out_pixels, 1, 1, {{1}}},
                      outputs,
                      .out_period = 1,
                      .in_period = 1,
                      .planes = 1};
}

/* The one input that an output sample has: -1 with none, and -2 with several. */
static int only_lane(const WeightsSpec *spec, int place)
{
    int found = -1;
    for (int lane = 0; lane < spec->in_period; lane++) {
        if (spec->mix[place][lane] != 0)
            found = found == -1 ? lane : -2;
    }
    return found;
}

/* Fills in where the job's rows are, and where in them each output finds its samples. */
static bool describe_source(MatrixJob *job, BandSpec *band, const ResampleJob *given, const WeightsSpec *spec)
{
    const SampleGrid *lanes = given->source.lanes;
    const int bytes = given->source.bytes;
    const int step = lanes[0].step * spec->in_period / 4;
    DeviceAddress first = lanes[0].address;
    DeviceAddress last = first;
    for (int lane = 1; lane < spec->in_period; lane++) {
        first = FFMIN(first, lanes[lane].address);
        last = FFMAX(last, lanes[lane].address);
    }
    const bool two_planes = last - first >= (DeviceAddress)step;
    const int alignment = MATRIX_RUN * bytes >> two_planes;
    if (lanes[0].pitch % alignment ||
        (two_planes && (spec->in_period != 2 || step != bytes || lanes[1].step != lanes[0].step ||
                        lanes[1].pitch != lanes[0].pitch || (last - first) % alignment || last - first > INT_MAX)))
        return false;

    const int skipped = given->skipped * bytes;
    job->source = (first + skipped) & -(DeviceAddress)alignment;
    job->two_planes = two_planes;
    job->apart = two_planes ? (int)(last - first) : alignment / 2;
    job->pitch = lanes[0].pitch;
    band->out_period = spec->out_period;
    band->in_period = step / bytes;
    band->planes = 1 + two_planes;
    for (int place = 0; place < spec->out_period; place++) {
        const int lane = only_lane(spec, place);
        if (lane < -1)
            return false;
        band->offsets[place] = -1;
        if (lane < 0)
            continue;
        band->second[place] = two_planes && lanes[lane].address == last;
        band->offsets[place] = (int)((two_planes ? first : lanes[lane].address) + skipped - job->source) / bytes;
        const int count = band->offsets[place] + (spec->in_pixels - 1) * band->in_period + 1;
        job->count = FFMAX(job->count, count * band->planes);
    }
    return true;
}

/* The weights add up to 1, so the job's gain is applied after them. */
static bool describe_target(MatrixJob *job, const MatrixParams *params, const WeightsSpec *spec)
{
    for (int place = 0; place < 4; place++) {
        const int lane = only_lane(spec, place % spec->out_period);
        if (lane < 0)
            continue;
        const double mix = spec->mix[place % spec->out_period][lane];
        const float gain = (float)ldexp(mix, params->shift - SUM_EXPONENT - RESAMPLE_EXPONENT_X);
        if (job->gain != 0 && job->gain != gain)
            return false;
        job->gain = gain;
        job->target.bias[place] += gain * params->middle;
    }
    const int lane_bytes = job->outputs / 4 * job->target.quantiser.bytes;
    job->target.aligned = (job->target.address | job->target.pitch) % lane_bytes == 0;
    /* Each group has to span whole periods of the dither. */
    return !job->target.quantiser.dither || spec->out_period <= 2;
}

static int tiles_down(const MatrixJob *job, int tile, int patch_shift)
{
    return blocks_for(job->y.groups, 1 << (tile - patch_shift));
}

/* A wide tile shares more columns among its groups, and a tall one loads their weights for more rows. This takes the
 * shape that loads the fewest bytes. */
static bool choose_tile(MatrixJob *job, int tile, int bytes)
{
    const int64_t per_tile = ((int64_t)MATRIX_PATCH_SAMPLES << tile) * BAND_DEPTH_DOWN * (job->y.steps * bytes + 2);
    const int64_t per_group = (int64_t)job->x.steps * BAND_DEPTH_ACROSS * job->outputs * 2;
    int64_t least = INT64_MAX;
    for (int shift = 0; shift <= tile; shift++) {
        const int room =
            (MATRIX_PATCH_SAMPLES << shift) - (MATRIX_RUN - job->x.stride) - job->x.steps * BAND_DEPTH_ACROSS;
        if (room < 0)
            continue;
        const int64_t most = 1 + ((int64_t)(room / job->x.stride) << BAND_FRACTION_BITS) / FFMAX(job->x.advance, 1);
        const int tiles = blocks_for(job->x.groups, (int)FFMIN(most, job->x.groups));
        int64_t cost = tiles_down(job, tile, shift) * (tiles * per_tile + job->x.groups * per_group);
        if (cost < least) {
            least = cost;
            job->patch_shift = shift;
            job->band_shift = FFMAX(tile - 1 - shift, 0);
            job->tiles_x = tiles;
            job->tile_groups_x = blocks_for(job->x.groups, tiles);
        }
    }
    return least < INT64_MAX;
}

static int add_job(MatrixTables *tables, GpuStream *stream, MatrixParams *params, int tile, const ResampleJob *given,
                   const WeightsTable exact[2])
{
    const int index = params->job_count++;
    MatrixJob *job = &params->jobs[index];
    /* When shrinking by more, a wide group takes more products than its wider stores save. */
    const bool many = given->target.quantiser.bytes == 1 && exact[0].spec.step < 2;
    *job = (MatrixJob){.target = given->target, .outputs = many ? MATRIX_MANY_OUTPUTS : MATRIX_FEW_OUTPUTS};
    BandSpec across = plain_spec(&exact[0].spec, job->outputs);
    const BandSpec down = plain_spec(&exact[1].spec, BAND_DEPTH_DOWN);
    if (FFMAX(across.pixels.step, down.pixels.step) > MAX_RATIO || given->x.span > MATRIX_PATCH_SAMPLES << tile ||
        given->y.span > MAX_ROWS || !describe_source(job, &across, given, &exact[0].spec) ||
        !describe_target(job, params, &exact[0].spec))
        return 0;

    const int start = FFMAX(across.offsets[0], across.offsets[1]) % MATRIX_RUN;
    int status = update_table(&tables->jobs[index].down, stream, &down, &job->y);
    if (status > 0)
        status = update_table(&tables->jobs[index].across[FFMAX(start, 0)], stream, &across, &job->x);
    return status > 0 ? choose_tile(job, tile, params->bytes) : status;
}

int matrix_resampling_runs(void *log)
{
    int version = 0;
    const int status = DRIVER_CALL(log, cuDriverGetVersion, &version);
    const int capability = status < 0 ? status : gpu_device_capability(log);
    return capability < 0 ? capability : capability >= FIRST_WITH_TENSOR_CORES && version >= OLDEST_DRIVER;
}

int matrix_resampling_plan(MatrixTables **tables, LaunchPlan *plan, const ResampleParams *resample,
                           const WeightsTable *const *given)
{
    const SampleSource *source = &resample->jobs[0].source;
    const int shift = av_log2(source->mask & -source->mask);
    const int depth = source->bytes == 1 ? 8 : av_popcount(source->mask) / 2;
    if (depth > MATRIX_MAX_DEPTH)
        return 0;

    MatrixParams params = {.bytes = source->bytes,
                           .shift = shift,
                           .mask = source->mask >> shift,
                           .middle = ldexpf(1, depth - 1 + SUM_EXPONENT)};
    const double ratio = given[0][0].spec.step;
    const int tile = ratio > 1 && ratio <= MAX_SMALL_TILE_RATIO ? MATRIX_SMALL_TILE : MATRIX_LARGE_TILE;
    GpuGrid grid = {0, 0, 32, 1 << tile};
    int status = *tables || (*tables = av_mallocz(sizeof(**tables))) ? 1 : AVERROR(ENOMEM);
    for (int i = 0; status > 0 && i < resample->job_count; i++) {
        MatrixJob *job = &params.jobs[i];
        status = add_job(*tables, plan->stream, &params, tile, &resample->jobs[i], given[i]);
        job->first_block_row = grid.blocks_y;
        grid.blocks_x = FFMAX(grid.blocks_x, job->tiles_x);
        grid.blocks_y += tiles_down(job, tile, job->patch_shift);
    }
    if (status <= 0)
        return status;
    const GpuKernel *kernel =
        tile == MATRIX_SMALL_TILE ? &GPU_KERNEL(resample_matrix_small) : &GPU_KERNEL(resample_matrix);
    status = PLAN_LAUNCH(plan, kernel, grid, &params);
    return status < 0 ? status : 1;
}

void matrix_tables_free(MatrixTables **tables, GpuStream *stream)
{
    for (int i = 0; *tables && i < RESAMPLE_MAX_JOBS; i++) {
        gpu_buffer_free(stream, &(*tables)->jobs[i].down.buffer);
        for (int start = 0; start < VECTOR_ALIGNMENT; start++)
            gpu_buffer_free(stream, &(*tables)->jobs[i].across[start].buffer);
    }
    av_freep(tables);
}
