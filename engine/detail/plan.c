#include "plan.h"

#include <string.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

/* Fewer would leave a multiprocessor half idle. */
#define LEAST_BLOCKS_EACH 2
/* A cache line. */
#define SCRATCH_ALIGNMENT 128

/* Jobs that share a kernel and write different planes go in one launch. */
typedef struct Batch {
    GpuStream *stream;
    const GpuKernel *kernel;
    DetailParams params;
    FrameWindow window; /* with `params`, a TemporalParams */
    int count;
    GpuGrid grid;
    int multiprocessors;
    int64_t cost;
} Batch;

int detail_plan_make(DetailPlan *plan, const Video *video, DetailPlanner *planner, void *state)
{
    Layout layout;
    layout_of(video->format, &layout);
    memset(plan->treatments, 0, sizeof(plan->treatments));
    plan->table_size = 0;
    plan->table_is_uploaded = false;
    const PlaneSizes sizes = plane_sizes(video->format, video->width, video->height);
    int status = 0;
    for (int i = 0; status >= 0 && i < 4; i++) {
        if (!layout_has(&layout, i))
            continue;
        const int component = planar_component(layout.rgb, i);
        const int step = layout.components[component].step;
        const int stored = layout.components[component].plane;
        const DetailPlane plane = {
            i, step / layout.bytes, sizes.row_bytes[stored] / step, sizes.rows[stored], video, &layout};
        status = planner(state, &plane, &plan->treatments[i]);
    }
    return status;
}

DetailStep *detail_add_step(Treatment *treatment, const GpuKernel *kernel, int tile_samples, int tile_rows)
{
    DetailStep *step = &treatment->steps[treatment->steps[0].kernel != NULL];
    step->kernel = kernel;
    step->tile_samples = tile_samples;
    step->tile_rows = tile_rows;
    return step;
}

int detail_plan_add_table(DetailPlan *plan, const void *data, int size)
{
    for (int offset = 0; offset + size <= plan->table_size; offset += VECTOR_ALIGNMENT) {
        if (!memcmp(plan->table + offset, data, size))
            return offset;
    }
    const int offset = plan->table_size;
    const int padded = FFALIGN(size, VECTOR_ALIGNMENT);
    uint8_t *grown = av_realloc(plan->table, offset + padded);
    if (!grown)
        return AVERROR(ENOMEM);
    memcpy(memset(grown + offset, 0, padded), data, size);
    plan->table = grown;
    plan->table_size += padded;
    return offset;
}

/* For a launch that only copies planes, which every detail kernel can do. */
static const GpuKernel *first_kernel(const DetailPlan *plan)
{
    const GpuKernel *kernel = NULL;
    for (int i = 0; !kernel && i < 4; i++)
        kernel = plan->treatments[i].steps[0].kernel;
    return kernel;
}

bool detail_plan_is_idle(const DetailPlan *plan)
{
    return !first_kernel(plan);
}

static int launch(Batch *batch)
{
    for (int i = batch->count; i < DETAIL_MAX_JOBS; i++)
        batch->params.jobs[i].first_block_row = INT32_MAX;
    const int status = gpu_launch(batch->stream, batch->kernel, batch->grid, &batch->params);
    batch->count = batch->grid.blocks_x = batch->grid.blocks_y = 0;
    batch->cost = 0;
    return status;
}

static bool must_wait(const Batch *batch, const DetailJob *job, const GpuKernel *kernel)
{
    bool waits = batch->count == DETAIL_MAX_JOBS || (batch->count && kernel && kernel != batch->kernel);
    for (int i = 0; i < batch->count; i++) {
        const DetailJob *queued = &batch->params.jobs[i];
        waits |= queued->target.address == job->target.address || queued->target.address == job->source.address ||
                 queued->source.address == job->target.address;
    }
    return waits;
}

/* `piece` is in blocks. One that is not the plane's first has the target of the one before, so it starts a launch. */
static int add_piece(Batch *batch, DetailJob job, const DetailStep *step, Rect piece)
{
    const int64_t cost = (int64_t)step->block_cost * piece.width * piece.height;
    const bool is_full = batch->count && batch->cost + cost > (int64_t)DETAIL_LAUNCH_COST * batch->multiprocessors;
    const int status = is_full || must_wait(batch, &job, step->kernel) ? launch(batch) : 0;
    job.first_column = piece.x;
    job.block_columns = piece.width;
    job.first_block_row = batch->grid.blocks_y - piece.y;
    batch->grid.blocks_x = FFMAX(batch->grid.blocks_x, piece.width);
    batch->grid.blocks_y += piece.height;
    batch->params.jobs[batch->count++] = job;
    batch->kernel = job.copies ? batch->kernel : step->kernel;
    batch->cost += cost;
    return status;
}

static int blocks_in_a_launch(const Batch *batch, const DetailStep *step)
{
    if (!step->block_cost)
        return INT_MAX;
    const int rounds = FFMAX(DETAIL_LAUNCH_COST / step->block_cost / LEAST_BLOCKS_EACH, 1);
    return rounds * LEAST_BLOCKS_EACH * batch->multiprocessors;
}

static int add_job(Batch *batch, DetailJob job, const DetailStep *step)
{
    job.copies = !step->kernel;
    job.settings = step->settings;
    job.tile_samples = job.copies ? COPY_TILE_BYTES / batch->params.quantiser.bytes : step->tile_samples;
    job.tile_rows = job.copies ? COPY_TILE_ROWS : step->tile_rows;
    const int columns = step->by_channel ? blocks_for(job.width, job.tile_samples) << job.channel_shift
                                         : blocks_for(job.width << job.channel_shift, job.tile_samples);
    const int rows = blocks_for(job.rows, job.tile_rows);
    const int most = blocks_in_a_launch(batch, step);
    const int width = FFMIN(columns, most);
    const int height = FFMIN(rows, most / width);
    int status = 0;
    for (int y = 0; y < rows; y += height) {
        for (int x = 0; status >= 0 && x < columns; x += width)
            status = add_piece(batch, job, step, (Rect){x, y, FFMIN(width, columns - x), FFMIN(height, rows - y)});
    }
    return status;
}

static SampleGrid plane_grid(const GpuPicture *picture, int plane, int step)
{
    return (SampleGrid){picture->planes[plane], picture->pitches[plane], step};
}

/* Marks the components of a plane that are not treated as the one at `index` is. Padding goes with any. */
static int leave_others(const DetailPlan *plan, const Layout *layout, int index, DetailJob *job)
{
    const int plane = layout->components[planar_component(layout->rgb, index)].plane;
    uint8_t mask[sizeof(job->other_bytes)] = {0};
    int alike = 0;
    for (int i = 0; i < 4; i++) {
        const int component = planar_component(layout->rgb, i);
        if (!layout_has(layout, i) || layout->components[component].plane != plane)
            continue;
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): treatments start zeroed
        if (!memcmp(&plan->treatments[i], &plan->treatments[index], sizeof(Treatment))) {
            alike |= 1 << i;
            continue;
        }
        for (size_t byte = layout->components[component].offset; byte < sizeof(mask); byte += job->source.step)
            memset(mask + byte, 0xFF, layout->bytes);
    }
    memcpy(job->other_bytes, mask, sizeof(mask));
    return alike;
}

/* The jobs of one plane, in order. */
typedef struct PlaneWork {
    DetailJob jobs[2 * 4];
    const DetailStep *steps[2 * 4];
    int count;
    size_t scratch_size;
} PlaneWork;

static void append(PlaneWork *work, const DetailJob *job, const DetailStep *step)
{
    work->jobs[work->count] = *job;
    work->steps[work->count++] = step;
}

/* Appends a first step, which writes to scratch, and makes `job` the second's. The scratch has no address yet. */
static void go_through_scratch(PlaneWork *work, DetailJob *job, const DetailStep *step)
{
    DetailJob first = *job;
    if (step->transposes)
        FFSWAP(int32_t, job->width, job->rows);
    job->source = (SampleGrid){0, FFALIGN(job->width * job->source.step, SCRATCH_ALIGNMENT), job->source.step};
    first.target = job->source;
    append(work, &first, step);
    work->scratch_size = FFMAX(work->scratch_size, (size_t)job->source.pitch * job->rows);
}

/* Interleaved components with different treatments take turns, and each turn keeps what the earlier ones wrote. */
static void list_work(PlaneWork *work, const DetailPlan *plan, const Layout *layout, int plane, const PlaneSizes *sizes,
                      const GpuPicture *in, const GpuPicture *out)
{
    static const DetailStep copy = {0};
    work->count = 0;
    work->scratch_size = 0;
    DetailJob whole = {.rows = sizes->rows[plane]};
    int done = 0;
    for (int i = 0; i < 4; i++) {
        const int component = planar_component(layout->rgb, i);
        const int step = layout->components[component].step;
        const DetailStep *steps = plan->treatments[i].steps;
        if (!layout_has(layout, i) || layout->components[component].plane != plane)
            continue;
        whole.source = plane_grid(in, plane, step);
        whole.target = plane_grid(out, plane, step);
        whole.width = sizes->row_bytes[plane] / step;
        whole.channel_shift = av_log2(step / layout->bytes);
        if (!steps[0].kernel || done & 1 << i)
            continue;

        DetailJob job = whole;
        if (steps[1].kernel)
            go_through_scratch(work, &job, steps++);
        const SampleGrid others = done ? whole.target : whole.source;
        done |= leave_others(plan, layout, i, &job);
        if (job.other_bytes[0] | job.other_bytes[1])
            job.others = others;
        append(work, &job, steps);
    }
    if (!done)
        append(work, &whole, &copy);
}

/* The planes go in step, so that their jobs share launches. */
static int add_work(Batch *batch, const PlaneWork *work, int planes, DeviceAddress scratch)
{
    int status = 0;
    for (int turn = 0; turn < (int)FF_ARRAY_ELEMS(work->jobs); turn++) {
        DeviceAddress own_scratch = scratch;
        for (int plane = 0; status >= 0 && plane < planes; own_scratch += work[plane++].scratch_size) {
            if (turn >= work[plane].count)
                continue;
            DetailJob job = work[plane].jobs[turn];
            job.source.address = job.source.address ? job.source.address : own_scratch;
            job.target.address = job.target.address ? job.target.address : own_scratch;
            status = add_job(batch, job, work[plane].steps[turn]);
        }
    }
    return status;
}

static DetailParams params_for(const Layout *layout, const GpuPicture *in)
{
    const uint32_t highest = (1U << layout->depth) - 1;
    DetailParams params = {.quantiser = {(float)highest, layout->shift, layout->bytes},
                           .mask = layout->bytes == 1 ? UINT32_MAX : (highest << layout->shift) * 0x10001,
                           .unit = 1 / (float)(highest << layout->shift)};
    for (int i = 0; i < 4; i++) {
        const int component = planar_component(layout->rgb, i);
        params.components[i] = plane_grid(in, layout->components[component].plane, layout->components[component].step);
        params.components[i].address += layout->components[component].offset;
    }
    return params;
}

int detail_plan_run(DetailPlan *plan, GpuStream *stream, const GpuPicture *in, const GpuPicture *out,
                    const FrameWindow *window)
{
    int status = 0;
    if (plan->table_size && !plan->table_is_uploaded)
        status = gpu_buffer_write(stream, &plan->device_table, plan->table, plan->table_size);
    plan->table_is_uploaded = status >= 0;
    if (status >= 0 && !plan->multiprocessors)
        status = gpu_device_multiprocessors(&plan->multiprocessors, stream->log);

    Layout layout;
    layout_of(in->format, &layout);
    const PlaneSizes sizes = plane_sizes(in->format, in->width, in->height);
    PlaneWork work[4];
    size_t scratch_size = 0;
    for (int plane = 0; plane < sizes.count; plane++) {
        list_work(&work[plane], plan, &layout, plane, &sizes, in, out);
        scratch_size += work[plane].scratch_size;
    }
    if (status < 0 || (status = gpu_buffer_reserve(stream, &plan->scratch, scratch_size)) < 0)
        return status;

    Batch batch = {stream, first_kernel(plan), params_for(&layout, in), *window, .grid = {0, 0, DETAIL_THREADS, 1}};
    batch.multiprocessors = plan->multiprocessors;
    batch.params.table = plan->device_table.address;
    status = add_work(&batch, work, sizes.count, plan->scratch.address);
    return status < 0 ? status : launch(&batch);
}

void detail_plan_free(DetailPlan *plan, GpuStream *stream)
{
    av_freep(&plan->table);
    gpu_buffer_free(stream, &plan->device_table);
    gpu_buffer_free(stream, &plan->scratch);
}
