#include "plane_stage.h"

#include <math.h>
#include <string.h>

#include <libavutil/mem.h>

#include "halving.h"
#include "kernels/pass/convert.h"
#include "kernels/pass/resample_matrix.h"
#include "matrix_resampling.h"

#define MAX_TILE_GROUPS 128

DECLARE_GPU_KERNEL(convert);
DECLARE_GPU_KERNEL(resample_8);
DECLARE_GPU_KERNEL(resample_16);
DECLARE_GPU_KERNEL(resample_wide);

/* Components whose samples take turns along a row. */
typedef struct Interleaving {
    int components[4];
    int period;
} Interleaving;

/* One output plane as sums of stored input samples. */
typedef struct Recipe {
    Interleaving out;
    SampleTarget target;
    double gains[4][4]; /* by place in the output pixel and by input component */
    bool reads[4];
} Recipe;

bool plane_stage_writes(const Layout *layout)
{
    const int step = layout->components[0].step / layout->bytes;
    return step == 1 || (step == 4 && layout->rgb);
}

/* The components of one plane in memory order; the period is 0 if there is no such plane. */
static Interleaving plane_contents(const Image *image, int plane)
{
    Interleaving contents = {0};
    for (int i = 0; i < 4; i++) {
        const Component *component = &image->components[i];
        if (!component->grid.address || component->plane != plane)
            continue;
        int place = contents.period++;
        for (; place && image->components[contents.components[place - 1]].grid.address > component->grid.address;
             place--)
            contents.components[place] = contents.components[place - 1];
        contents.components[place] = i;
    }
    return contents;
}

static Recipe recipe_for(const Image *in, const Image *out, const Matrix *matrix, Interleaving contents, bool dither)
{
    const Component *first = &out->components[contents.components[0]];
    Recipe recipe = {.out = contents,
                     .target = {.address = first->grid.address,
                                .pitch = first->grid.pitch,
                                .count = first->x.count * contents.period,
                                .rows = first->y.count,
                                .pixel_shift = contents.period / 2,
                                .aligned = grid_is_aligned(&first->grid),
                                .quantiser = image_quantiser(out, dither)}};
    for (int place = 0; place < 4; place++) {
        const int component = contents.components[place % contents.period];
        const Coding coding = image_coding(out, component);
        const bool opaque = component == ALPHA && !(in->layout.has_alpha && out->layout.has_alpha);
        double bias = opaque ? 1 : coding.bias;
        for (int k = 0; !opaque && k < 4; k++) {
            const double share = component == ALPHA || k == ALPHA ? component == k : matrix->at[component][k];
            if (share == 0 || !image_has(in, k))
                continue;
            recipe.gains[place][k] = coding.gain * share / in->components[k].scale;
            recipe.reads[k] = true;
            bias -= recipe.gains[place][k] * in->components[k].zero;
        }
        recipe.target.bias[place] = (float)bias;
    }
    return recipe;
}

static int first_read(const Recipe *recipe)
{
    for (int k = 0; k < 4; k++) {
        if (recipe->reads[k])
            return k;
    }
    return -1;
}

/* A component that the input lacks has a gain of 0, so any readable one can stand in for it. */
static SampleSource source_of(const Image *in, const Interleaving *lanes, const Component *stand_in)
{
    const int bytes = in->layout.bytes;
    SampleSource source = {
        .count = stand_in->x.count * lanes->period, .bytes = bytes, .mask = image_mask(in), .contiguous = true};
    for (int i = 0; i < 4; i++) {
        const SampleGrid *own = &in->components[lanes->components[i % lanes->period]].grid;
        const SampleGrid *grid = own->address ? own : &stand_in->grid;
        SampleGrid *lane = &source.lanes[i];
        *lane = (SampleGrid){grid->address + (DeviceAddress)(i / lanes->period) * grid->step, grid->pitch,
                             grid->step * 4 / lanes->period};
        source.contiguous &= lane->address == source.lanes[0].address + (DeviceAddress)i * bytes &&
                             lane->step == 4 * bytes && lane->pitch % VECTOR_ALIGNMENT == 0;
    }
    return source;
}

static int spread_of(const SampleSource *source)
{
    const SampleGrid *first = &source->lanes[0];
    const int spread = first->step / 4;
    bool even = (spread == 2 || spread == 4) && spread > source->bytes &&
                first->address % VECTOR_ALIGNMENT < (DeviceAddress)spread && first->pitch % VECTOR_ALIGNMENT == 0;
    for (int i = 1; i < 4; i++)
        even &= source->lanes[i].address == first->address + (DeviceAddress)i * spread;
    return even ? spread : 0;
}

static void add_convert_job(ConvertParams *params, GpuGrid *grid, const Image *in, const Recipe *recipe)
{
    ConvertJob *job = &params->jobs[params->job_count++];
    *job = (ConvertJob){.source.bytes = 1, .target = recipe->target, .first_block_row = grid->blocks_y};
    if (first_read(recipe) >= 0)
        job->source = source_of(in, &recipe->out, &in->components[first_read(recipe)]);
    job->spread = spread_of(&job->source);
    for (int place = 0; place < 4; place++)
        job->gain[place] = (float)recipe->gains[place][recipe->out.components[place % recipe->out.period]];
    grid->blocks_x = FFMAX(grid->blocks_x, blocks_for(job->target.count, CONVERT_THREADS_X * CONVERT_SAMPLES));
    grid->blocks_y += blocks_for(job->target.rows, CONVERT_THREADS_Y * CONVERT_ROWS);
}

/* What a resampled plane reads, in memory order where that makes one contiguous run. */
static Interleaving inputs_of(const Image *in, const Recipe *recipe)
{
    Interleaving lanes = {0};
    for (int k = 0; k < 4; k++) {
        if (recipe->reads[k])
            lanes.components[lanes.period++] = k;
    }
    if (lanes.period <= 2)
        return lanes;
    const Interleaving packed = plane_contents(in, 0);
    return packed.period == 4 ? packed : (Interleaving){{0, 1, 2, ALPHA}, 4};
}

WeightsSpec axis_spec(const Axis *in, const Axis *out, ResampleKernel kernel)
{
    const double ratio = (double)in->extent / out->extent;
    return (WeightsSpec){.start = (out->origin * ratio - in->origin) / in->spacing,
                         .step = out->spacing * ratio / in->spacing,
                         .resampler.kernel = kernel,
                         .in_pixels = in->count,
                         .out_pixels = out->count,
                         .in_period = 1,
                         .out_period = 1};
}

static int update_table(WeightsTable *table, GpuStream *stream, const WeightsSpec *spec, ResampleAxis *axis)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false miss only rebuilds the table
    if (memcmp(&table->spec, spec, sizeof(*spec)) != 0) {
        table->spec.in_pixels = 0;
        float *weights = weights_build(spec, &table->axis);
        const int status =
            weights ? gpu_buffer_write(stream, &table->buffer, weights, weights_size(&table->axis)) : AVERROR(ENOMEM);
        av_free(weights);
        if (status < 0)
            return status;
        table->axis.weights = table->buffer.address;
        table->halving_taps = weights_for_halving(spec, &table->halving);
        table->spec = *spec;
    }
    *axis = table->axis;
    return 0;
}

/* A crop leaves rows unaligned. Starting them a few samples early keeps the vector loads. */
static void widen_to_alignment(ResampleJob *job)
{
    SampleSource *source = &job->source;
    const int excess = source->contiguous ? (int)(source->lanes[0].address % VECTOR_ALIGNMENT) : 0;
    job->skipped = excess / source->bytes;
    source->count += job->skipped;
    for (int i = 0; i < 4; i++)
        source->lanes[i].address -= excess;
}

static WeightsSpec component_spec(const Axis *in, const Axis *out, const Resampler *resampler, bool is_chroma)
{
    WeightsSpec spec = axis_spec(in, out, RESAMPLE_BILINEAR);
    if (!is_chroma || resampler->kernel != RESAMPLE_BICUBLIN)
        spec.resampler = *resampler;
    return spec;
}

static int add_resample_job(ResampleParams *params, WeightsTable tables[2], GpuStream *stream, const Image *in,
                            const Image *out, const Recipe *recipe, const Resampler *resampler)
{
    const Interleaving lanes = inputs_of(in, recipe);
    const Component *from = &in->components[first_read(recipe)];
    const Component *to = &out->components[recipe->out.components[0]];
    ResampleJob *job = &params->jobs[params->job_count++];
    *job = (ResampleJob){.source = source_of(in, &lanes, from), .target = recipe->target};
    widen_to_alignment(job);
    /* The kernel stores a group at a time, which needs less alignment than a vector. */
    job->target.aligned = (job->target.address | job->target.pitch) % ((size_t)RESAMPLE_GROUP * out->layout.bytes) == 0;

    const bool is_chroma = out->matrix != AVCOL_SPC_RGB && recipe->out.components[0] % ALPHA;
    WeightsSpec across = component_spec(&from->x, &to->x, resampler, is_chroma);
    across.in_period = lanes.period;
    across.out_period = recipe->out.period;
    for (int place = 0; place < across.out_period; place++) {
        for (int lane = 0; lane < lanes.period; lane++)
            across.mix[place][lane] = ldexp(recipe->gains[place][lanes.components[lane]], RESAMPLE_EXPONENT_X);
    }
    WeightsSpec down = component_spec(&from->y, &to->y, resampler, is_chroma);
    down.mix[0][0] = ldexp(1, RESAMPLE_EXPONENT_Y);

    const int status = update_table(&tables[0], stream, &across, &job->x);
    return status < 0 ? status : update_table(&tables[1], stream, &down, &job->y);
}

/* How many groups' windows fit in a tile whatever its alignment; 0 if not even one does. */
static int groups_in_tile(const ResampleAxis *axis)
{
    const int64_t room = RESAMPLE_TILE_SAMPLES - (RESAMPLE_RUN - 1) - axis->span;
    if (room < 0)
        return 0;
    return (int)FFMIN(1 + (room / axis->stride << 32) / FFMAX(axis->advance, 1), MAX_TILE_GROUPS);
}

static int plan_resample(LaunchPlan *plan, ResampleParams *params, ResampleParams *batched)
{
    bool wide = false;
    for (int i = 0; i < params->job_count; i++)
        wide |= !groups_in_tile(&params->jobs[i].x) || params->jobs[i].y.span > RESAMPLE_NARROW_MAX_SPAN_Y;

    GpuGrid grid = {0, 1, RESAMPLE_THREADS, 1};
    for (int i = 0; i < params->job_count; i++) {
        ResampleJob *job = &params->jobs[i];
        const int most = av_clip(groups_in_tile(&job->x), 1, wide ? RESAMPLE_WIDE_MAX_GROUPS : MAX_TILE_GROUPS);
        job->tiles_x = blocks_for(job->x.groups, most);
        job->tile_groups_x = blocks_for(job->x.groups, job->tiles_x);
        job->first_block = grid.blocks_x;
        grid.blocks_x += job->tiles_x * blocks_for(job->y.groups, RESAMPLE_TILE_GROUPS_Y);
    }
    if (batched && !wide) {
        *batched = *params;
        return 0;
    }
    const GpuKernel *narrow = params->jobs[0].source.bytes == 1 ? &GPU_KERNEL(resample_8) : &GPU_KERNEL(resample_16);
    return PLAN_LAUNCH(plan, wide ? &GPU_KERNEL(resample_wide) : narrow, grid, params);
}

/* Returns 1 if a faster kernel than the general one takes the jobs. */
static int plan_short_cut(PlaneStage *stage, LaunchPlan *plan, const ResampleParams *resample,
                          const WeightsTable *const *tables)
{
    int status = halving_plan(plan, resample, tables);
    if (status || stage->keeps_general || stage->final_depth > MATRIX_MAX_DEPTH)
        return status;
    if (stage->tensor_cores == TENSOR_CORES_UNKNOWN) {
        if ((status = matrix_resampling_runs(plan->stream->log)) < 0)
            return status;
        stage->tensor_cores = status ? TENSOR_CORES_USABLE : TENSOR_CORES_ABSENT;
    }
    if (stage->tensor_cores == TENSOR_CORES_ABSENT)
        return 0;
    return matrix_resampling_plan(&stage->matrix_tables, plan, resample, tables);
}

int plane_stage_plan(PlaneStage *stage, LaunchPlan *plan, const Image *in, const Image *out, const Resampler *resampler,
                     bool dither)
{
    const bool mixes = in->matrix != out->matrix;
    Matrix matrix;
    int status = matrix_between(in->matrix, out->matrix, &matrix, plan->stream->log);

    ConvertParams convert = {0};
    ResampleParams resample = {0};
    const WeightsTable *tables[RESAMPLE_MAX_JOBS];
    GpuGrid convert_grid = {0, 0, CONVERT_THREADS_X, CONVERT_THREADS_Y};
    for (int plane = 0; status >= 0 && plane < 4; plane++) {
        const Interleaving contents = plane_contents(out, plane);
        if (!contents.period)
            continue;
        const Recipe recipe = recipe_for(in, out, &matrix, contents, dither);
        const int read = first_read(&recipe);
        if (read < 0 || ((!mixes || read == ALPHA) &&
                         same_sites(&in->components[read], &out->components[contents.components[0]]))) {
            add_convert_job(&convert, &convert_grid, in, &recipe);
        } else {
            tables[resample.job_count] = stage->tables[plane];
            status = add_resample_job(&resample, stage->tables[plane], plan->stream, in, out, &recipe, resampler);
        }
    }
    if (status >= 0 && convert.job_count)
        status = PLAN_LAUNCH(plan, &GPU_KERNEL(convert), convert_grid, &convert);
    if (status < 0 || !resample.job_count)
        return status;
    status = stage->batched ? 0 : plan_short_cut(stage, plan, &resample, tables);
    return status ? FFMIN(status, 0) : plan_resample(plan, &resample, stage->batched);
}

void plane_stage_free(PlaneStage *stage, GpuStream *stream)
{
    for (int i = 0; i < 8; i++)
        gpu_buffer_free(stream, &stage->tables[i / 2][i % 2].buffer);
    matrix_tables_free(&stage->matrix_tables, stream);
    *stage = (PlaneStage){0};
}
