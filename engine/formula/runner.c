#include "runner.h"

#include <string.h>

#include <libavutil/mem.h>
#include <libavutil/time.h>

#include "kernels/formula/formula.h"

DECLARE_GPU_KERNEL(formula);
DECLARE_GPU_KERNEL(summed_area);

int formula_set(const Filter *filter, Formula *formula, const char *option, const char *text, FormulaDialect dialect)
{
    Formula parsed = {0};
    FormulaFault fault;
    dialect.as_stock = filter->as_stock;
    const int status = text ? formula_parse(&parsed, text, &dialect, &fault) : 0;
    if (status == AVERROR(EINVAL)) {
        char place[FAULT_PLACE_SIZE];
        /* The summary of --auto has room for one clause. */
        return filter->as_stock
                   ? FILTER_ERROR(filter, "%s, in %s.", fault.reason, option)
                   : FILTER_ERROR(filter, "In %s, %s: %s.", option, fault_place(&fault, text, place), fault.reason);
    }
    if (status >= 0) {
        formula_free(formula);
        *formula = parsed;
    }
    return status;
}

static const Component *plane_of(const Image *image, int plane)
{
    return image_has(image, plane) ? &image->components[component_for_plane(image, plane)] : NULL;
}

static FormulaSource describe_source(const FormulaWork *work, const Image *image, int plane)
{
    while (image && work->as_if_full_size && !plane_of(image, plane))
        plane--;
    const Component *component = image ? plane_of(image, plane) : NULL;
    if (!component)
        return (FormulaSource){0};
    const Axis *x = &component->x;
    const Axis *y = &component->y;
    if (work->as_if_full_size)
        return (FormulaSource){component->grid, 0, x->count, y->count, x->extent - 1, y->extent - 1, x->spacing / 2,
                               y->spacing / 2};
    const int margin = work->sampling == SAMPLE_BILINEAR_SHORT ? 2 : 1;
    return (FormulaSource){
        component->grid, 0, x->count, y->count, FFMAX(x->count - margin, 0), FFMAX(y->count - margin, 0)};
}

static size_t area_of(const FormulaSource *source)
{
    return (size_t)source->width * source->height;
}

/* `wanted` has a bit for each plane of the first picture. The buffer has their tables, and then room for row sums. */
static int make_sums(FormulaRunner *runner, GpuStream *stream, FormulaParams *params, unsigned wanted)
{
    size_t size = 0;
    for (int i = 0; i < 4; i++)
        size += wanted >> i & 1 ? area_of(&params->sources[i]) * sizeof(double) : 0;
    int status =
        size ? gpu_buffer_reserve(stream, &runner->sums, size + area_of(params->sources) * sizeof(uint32_t)) : 0;
    DeviceAddress next = runner->sums.address;
    for (int i = 0; i < 4; i++) {
        FormulaSource *source = &params->sources[i];
        if (!(wanted >> i & 1) || !source->grid.address)
            continue;
        source->sums = next;
        next += area_of(source) * sizeof(double);
        for (int down = 0; status >= 0 && down < 2; down++) {
            const SummedAreaParams sums = {*source, runner->sums.address + size, params->coding, down};
            const int warps = down ? blocks_for(source->width, 32) : source->height;
            status = gpu_launch(stream, &GPU_KERNEL(summed_area),
                                (GpuGrid){blocks_for(warps, SUMMED_AREA_WARPS), 1, 32, SUMMED_AREA_WARPS}, &sums);
        }
    }
    return status;
}

/* Room for the longest programs that there could be, so that none has to be found later. */
static int reserve_programs(FormulaRunner *runner, GpuStream *stream, const FormulaWork *work)
{
    size_t size = 0;
    for (int i = 0; i < 4; i++)
        size += (work->formulas[i] ? work->formulas[i]->most_steps : 2) * sizeof(FormulaStep);
    if (size > runner->programs.size)
        runner->sent_count = 0;
    av_fast_malloc(&runner->steps, &runner->steps_size, size);
    av_fast_malloc(&runner->sent, &runner->sent_size, size);
    return runner->steps && runner->sent ? gpu_buffer_reserve(stream, &runner->programs, size) : AVERROR(ENOMEM);
}

static int send_programs(FormulaRunner *runner, GpuStream *stream, int count)
{
    const size_t size = count * sizeof(FormulaStep);
    if (count == runner->sent_count && !memcmp(runner->steps, runner->sent, size))
        return 0;
    const int status = gpu_buffer_write(stream, &runner->programs, runner->steps, size);
    memcpy(runner->sent, runner->steps, size);
    runner->sent_count = status < 0 ? 0 : count;
    return status;
}

/* Returns the count of steps. The padding of packed RGB gets the highest code. */
static int compile_plane(const FormulaWork *work, int plane, FormulaParams *params, FormulaStep *steps)
{
    const Component *component = plane_of(work->target, plane);
    if (!component) {
        steps[0] = (FormulaStep){CODE_TAKE, .operand = NO_SLOT, .number = params->coding.highest};
        steps[1] = (FormulaStep){CODE_END};
        return 2;
    }
    const double width = work->as_if_full_size ? component->x.extent : component->x.count;
    const double height = work->as_if_full_size ? component->y.extent : component->y.count;
    const double variables[VARIABLE_COUNT] = {[VARIABLE_W] = width,
                                              [VARIABLE_H] = height,
                                              [VARIABLE_SW] = width / component->x.extent,
                                              [VARIABLE_SH] = height / component->y.extent,
                                              [VARIABLE_N] = work->n,
                                              [VARIABLE_T] = work->t,
                                              [VARIABLE_P] = work->p,
                                              [VARIABLE_PLANE] = plane,
                                              [VARIABLE_CLOCK] = (double)av_gettime() / AV_TIME_BASE};
    return formula_compile(work->formulas[plane], variables, steps, &params->slots);
}

int formula_run(FormulaRunner *runner, GpuStream *stream, const FormulaWork *work)
{
    int status = reserve_programs(runner, stream, work);
    if (status < 0)
        return status;
    const Layout *layout = &work->target->layout;
    FormulaParams params = {.coding = {layout->bytes, layout->shift, (1U << layout->depth) - 1},
                            .interpolates = work->sampling != SAMPLE_NEAREST,
                            .slots = FIRST_FREE_SLOT};
    for (int i = 0; i < FORMULA_SOURCES; i++)
        params.sources[i] = describe_source(work, work->sources[i / SECOND_PICTURE], i % SECOND_PICTURE);

    int jobs = 0;
    int steps = 0;
    unsigned summed = 0;
    for (int plane = 0; plane < 4; plane++) {
        const Component *component = &work->target->components[component_for_plane(work->target, plane)];
        const Formula *formula = work->formulas[plane];
        if (!component->grid.address || (!formula && image_has(work->target, plane)))
            continue;
        params.jobs[jobs++] = (FormulaJob){component->grid,
                                           runner->programs.address + steps * sizeof(FormulaStep),
                                           component->x.count,
                                           component->x.count * component->y.count,
                                           work->as_if_full_size ? component->x.spacing / 2 : 0,
                                           work->as_if_full_size ? component->y.spacing / 2 : 0};
        steps += compile_plane(work, plane, &params, runner->steps + steps);
        if (formula && image_has(work->target, plane))
            summed |= formula->summed | (formula->summed >> OWN_PLANE & 1) << plane;
    }
    if (!jobs || (status = send_programs(runner, stream, steps)) < 0 ||
        (status = make_sums(runner, stream, &params, summed)) < 0)
        return status;
    params.warps = FFMIN(FORMULA_MAX_SLOTS / params.slots, FORMULA_MAX_WARPS);
    const int blocks =
        blocks_for(params.sources[0].width * params.sources[0].height, params.warps * FORMULA_WARP_SAMPLES);
    return gpu_launch(stream, &GPU_KERNEL(formula), (GpuGrid){blocks, jobs, 32, params.warps}, &params);
}

void formula_runner_free(FormulaRunner *runner, GpuStream *stream)
{
    gpu_buffer_free(stream, &runner->programs);
    gpu_buffer_free(stream, &runner->sums);
    av_free(runner->steps);
    av_free(runner->sent);
    *runner = (FormulaRunner){0};
}
