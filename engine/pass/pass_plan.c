/* Chooses the stages that carry out a pass: the move, plane, colour or RGB stage, or several in turn. */
#include <string.h>

#include <libavutil/mem.h>

#include "colour_stage.h"
#include "ends.h"
#include "rgb_stage.h"

/* With fewer rows, a field of 4:2:0 video has no chroma of its own. */
#define MIN_INTERLACED_ROWS 4

static Resampler resampler_of(const Pass *pass)
{
    return (Resampler){pass->kernel, {pass->kernel_params[0], pass->kernel_params[1]}};
}

/* Chroma that reaches past an odd edge is squeezed into the picture, and a field moves to the middle of its rows. */
static Image as_swscale_sees(Image image, bool by_field, int field)
{
    for (Component *own = image.components; own < image.components + 4; own++) {
        own->x.extent = FFALIGN(own->x.extent, own->x.spacing);
        own->y.extent = FFALIGN(own->y.extent - (own->y.spacing == 2 ? field : 0), own->y.spacing);
        own->y.origin += by_field ? 0.5 - field : 0;
    }
    return image;
}

/* What the plane stage hands to the colour stage: 16 bits, on the output's sites, in the input's colours. Subsampled
 * RGB has no meaning, so that takes the output's matrix at once. */
static int assign_scratch(PassRunner *runner, GpuStream *stream, const Pass *pass, const Image *in, const Image *out,
                          Image *scratch)
{
    Video video = written_video(pass);
    const bool needs_alpha = out->layout.has_alpha || colour_steps_any(&pass->steps, STEP_MIXES_ALPHA);
    video.format = deep_format(&out->layout, in->layout.has_alpha && needs_alpha);
    if (in->matrix != AVCOL_SPC_RGB || !out->layout.chroma_shift_x) {
        video.matrix = in->matrix;
        video.range = video_is_full_range(&pass->in) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    }
    GpuPicture picture = {.format = video.format, .width = video.width, .height = video.height};
    const int status = gpu_scratch_assign(stream, &runner->scratch, &picture);
    *scratch = image_of(&picture, &video, 0, 0);
    shift_chroma(scratch, pass->out_shift);
    return status;
}

/* Gives `image` planes of its own, whatever their sizes. */
static int assign_turned(PassRunner *runner, GpuStream *stream, const Video *video, Image *image)
{
    const Component *chroma = &image->components[1];
    GpuPicture picture = {.format = video->format,
                          .width = FFMAX(image->components[0].x.count, chroma->x.count << image->layout.chroma_shift_x),
                          .height =
                              FFMAX(image->components[0].y.count, chroma->y.count << image->layout.chroma_shift_y)};
    const int status = gpu_scratch_assign(stream, &runner->turned, &picture);
    const Image placed = image_of(&picture, video, 0, 0);
    for (int i = 0; i < 4; i++)
        image->components[i].grid = placed.components[i].grid;
    return status;
}

static int describe_bars(BarPaint *bars, const Pass *pass, const GpuPicture *out, FillParams *border, void *log)
{
    if (memcmp(&bars->video, &pass->out, sizeof(Video)) != 0 || memcmp(bars->rgba, pass->bar_colour, 4) != 0 ||
        bars->as_stock != pass->bars_as_stock) {
        const int status = paint_of(pass->bar_colour, &pass->out, &bars->paint, log);
        if (status < 0)
            return status;
        if (pass->bars_as_stock)
            paint_round_as_stock(&bars->paint, &pass->out, pass->bars_as_stock);
        bars->video = pass->out;
        bars->as_stock = pass->bars_as_stock;
        memcpy(bars->rgba, pass->bar_colour, 4);
    }
    const Rect inside = within_bars(pass);
    const Margins *sizes = &pass->bars;
    fill_set_colour(border, out, &pass->out, bars->paint.samples);
    fill_add_rect(border, out, (Rect){0, 0, pass->out.width, sizes->top});
    fill_add_rect(border, out, (Rect){0, inside.y, sizes->left, inside.height});
    fill_add_rect(border, out, (Rect){inside.x + inside.width, inside.y, sizes->right, inside.height});
    fill_add_rect(border, out, (Rect){0, inside.y + inside.height, pass->out.width, sizes->bottom});
    return 0;
}

/* Bars that share a chroma sample with the picture need a launch before the picture's, which then overwrites it. */
static bool bars_share_chroma(const Pass *pass, const Layout *layout)
{
    const Rect inside = within_bars(pass);
    return (pass->bars.right && inside.width % (1 << layout->chroma_shift_x)) ||
           (pass->bars.bottom && inside.height % (1 << layout->chroma_shift_y));
}

/* The plane stage leaves out a plane that has no address. */
static void drop_unwanted_planes(Image *image, unsigned unwanted)
{
    unsigned wanted_planes = 0;
    for (int i = 0; i < 4; i++)
        wanted_planes |= (image_has(image, i) && !(unwanted >> i & 1)) << image->components[i].plane;
    for (Component *own = image->components; own < image->components + 4; own++) {
        if (!(wanted_planes >> own->plane & 1))
            own->grid = (SampleGrid){0};
    }
}

/* Returns 1 if the RGB stage takes the pass. Fields must have whole rows of chroma. */
static int plan_rgb_stage(LaunchPlan *plan, const Pass *pass, const Ends *ends, bool by_field, bool dither,
                          const FillParams *border)
{
    if (pass->steps.count || pass->kernel >= FIRST_TUNED_KERNEL || stretches_chroma(pass, &ends->in, &ends->window) ||
        !margins_empty(&pass->trim) || (by_field && ends->in.components[0].y.count % MIN_INTERLACED_ROWS))
        return 0;
    const int planned = plan->count;
    int status = 1;
    for (int field = 0; status > 0 && field <= by_field; field++) {
        const Image in = by_field ? image_field(&ends->in, field) : ends->in;
        const Image out = by_field ? image_field(&ends->out, field) : ends->out;
        status = rgb_stage_plan(plan, &in, &out, pass->kernel, dither);
    }
    if (status <= 0) {
        plan->count = planned;
        return status;
    }
    status = border ? move_stage_plan_border(plan, border) : 0;
    return status < 0 ? status : 1;
}

static int plan_stages(PassRunner *runner, LaunchPlan *plan, const Pass *pass, const Ends *ends, const PassWork *work,
                       const FillParams *border)
{
    enum { IN, SCRATCH, WINDOW, OUT };
    Image images[] = {[IN] = ends->in, [WINDOW] = ends->window, [OUT] = ends->out};
    const bool colours = work->colours || !plane_stage_writes(&ends->out.layout);
    const bool planes = !colours || work->resamples;
    const bool dither = pass->dither && work->dithers;
    const bool by_field =
        pass->by_field && FFMIN(ends->in.components[0].y.count, ends->out.components[0].y.count) >= MIN_INTERLACED_ROWS;
    const Resampler resampler = resampler_of(pass);

    int status = runner->keeps_general ? 0 : plan_rgb_stage(plan, pass, ends, by_field, dither, border);
    if (status)
        return FFMIN(status, 0);

    if (colours)
        status = colour_program_update(&runner->program, plan->stream, &pass->steps);
    if (status >= 0 && planes && colours) {
        status = assign_scratch(runner, plan->stream, pass, &images[IN], &images[OUT], &images[SCRATCH]);
        images[WINDOW] = untrimmed(images[SCRATCH], &pass->trim);
    }
    if (status >= 0 && border && !colours)
        status = move_stage_plan_border(plan, border);

    for (int field = 0; status >= 0 && field <= by_field; field++) {
        Image parts[FF_ARRAY_ELEMS(images)];
        for (int i = IN; i <= OUT; i++)
            parts[i] = by_field ? image_field(&images[i], field) : images[i];
        if (planes && pass->as_swscale) {
            parts[IN] = as_swscale_sees(parts[IN], by_field, field);
            parts[WINDOW] = as_swscale_sees(parts[WINDOW], by_field, field);
        }
        if (pass->unwanted && !colours)
            drop_unwanted_planes(&parts[WINDOW], pass->unwanted);
        if (planes)
            status = plane_stage_plan(&runner->fields[field], plan, &parts[IN], &parts[WINDOW], &resampler,
                                      dither && !colours);
        if (status >= 0 && colours)
            status = colour_stage_plan(plan, &runner->program, &parts[planes ? SCRATCH : IN], &parts[OUT], dither,
                                       field ? NULL : border);
    }
    return status;
}

static int resample_then_turn(PassRunner *runner, LaunchPlan *plan, const Pass *pass, const Ends *ends,
                              const PassWork *work, const FillParams *border)
{
    const Orientation back = orientation_inverse(pass->orientation);
    const Image in = image_turned_truly(&ends->in, back);
    Image small = image_turned_truly(&ends->window, back);
    const Resampler resampler = resampler_of(pass);
    int status = assign_turned(runner, plan->stream, &pass->out, &small);
    if (status >= 0)
        status = plane_stage_plan(&runner->fields[0], plan, &in, &small, &resampler, pass->dither && work->dithers);
    return status < 0 ? status : move_stage_plan(plan, &small, &ends->out, pass->orientation, border);
}

/* The colour stage knows only the usual subsamplings. Where the output's is rare, colours are changed at 4:4:4. Chroma
 * that does not move is repeated on the way there, so that its mean is what it was. */
static int colour_then_narrow(PassRunner *runner, LaunchPlan *plan, const Pass *pass, const PassWork *work,
                              const GpuPicture *in, const GpuPicture *out)
{
    if (!runner->narrowing && !(runner->narrowing = av_mallocz(sizeof(*runner))))
        return AVERROR(ENOMEM);
    Pass half;
    pass_assign(&half, pass);
    half.out.format = AV_PIX_FMT_YUV444P16;
    half.out.range = video_is_full_range(&pass->out) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    half.kernel = work->resamples ? pass->kernel : RESAMPLE_NEAREST;
    half.as_swscale &= work->resamples;
    GpuPicture wide = {half.out.format, half.out.width, half.out.height};
    int status = gpu_scratch_assign(plan->stream, &runner->narrowing->scratch, &wide);
    if (status < 0 || (status = pass_plan(runner, plan, &half, in, &wide)) < 0)
        return status;
    const Video coloured = half.out;
    pass_start(&half, &coloured);
    half.out = pass->out;
    half.kernel = RESAMPLE_AREA;
    half.by_field = pass->by_field;
    half.dither = pass->dither && work->dithers;
    return pass_plan(runner->narrowing, plan, &half, &wide, out);
}

/* The short cuts load whole vectors, and round in their own way. Other rows are copied first, so that a picture does
 * not depend on where in memory it lay. */
static bool needs_aligned_copy(const PassRunner *runner, const Pass *pass, const Ends *ends, const PassWork *work)
{
    const Image *in = &ends->in;
    const bool for_rgb_stage =
        !pass->steps.count && !work->resizes && (in->matrix == AVCOL_SPC_RGB) != (ends->out.matrix == AVCOL_SPC_RGB);
    bool aligned = !for_rgb_stage || rgb_stage_is_aligned(in);
    for (int i = 0; work->resamples && i < 4; i++)
        aligned &= in->components[i].grid.pitch % (VECTOR_ALIGNMENT * in->layout.bytes) == 0;
    return !aligned && !runner->fields[0].batched && move_stage_takes(&in->layout);
}

int pass_plan(PassRunner *runner, LaunchPlan *plan, const Pass *pass, const GpuPicture *in, const GpuPicture *out)
{
    Ends ends = ends_of(pass, in, out);
    const PassWork work = work_between(pass, &ends.in, &ends.window);
    if (work.colours && has_rare_chroma(&ends.out.layout))
        return colour_then_narrow(runner, plan, pass, &work, in, out);
    runner->fields[0].keeps_general = runner->fields[1].keeps_general = runner->keeps_general;
    runner->fields[0].final_depth = runner->fields[1].final_depth = ends.out.layout.depth;
    FillParams bars;
    const FillParams *border = margins_empty(&pass->bars) ? NULL : &bars;
    int status = border ? describe_bars(&runner->bars, pass, out, &bars, plan->stream->log) : 0;
    if (status >= 0 && bars_share_chroma(pass, &ends.out.layout)) {
        status = move_stage_plan_border(plan, &bars);
        border = NULL;
    }
    if (status < 0)
        return status;

    if (pass_only_moves(&work) && move_stage_takes(&ends.out.layout))
        return move_stage_plan(plan, &ends.stored, &ends.out, pass->orientation, border);
    const bool realigns = needs_aligned_copy(runner, pass, &ends, &work);
    if (pass->orientation == MIRROR_Y && !realigns)
        image_reverse_rows(&ends.in);
    else if (work.turns_last)
        return resample_then_turn(runner, plan, pass, &ends, &work, border);
    else if ((pass->orientation || realigns) &&
             (status = assign_turned(runner, plan->stream, &pass->in, &ends.in)) >= 0)
        status = move_stage_plan(plan, &ends.stored, &ends.in, pass->orientation, NULL);
    return status < 0 ? status : plan_stages(runner, plan, pass, &ends, &work, border);
}

void pass_runner_free(PassRunner *runner, GpuStream *stream)
{
    for (int field = 0; field < 2; field++)
        plane_stage_free(&runner->fields[field], stream);
    colour_program_free(&runner->program, stream);
    gpu_buffer_free(stream, &runner->scratch.buffer);
    gpu_buffer_free(stream, &runner->turned.buffer);
    if (runner->narrowing)
        pass_runner_free(runner->narrowing, stream);
    av_freep(&runner->narrowing);
    replay_free(&runner->replay);
}
