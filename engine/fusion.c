#include "fusion.h"

#include <string.h>

#include <libavutil/bprint.h>
#include <libavutil/mem.h>

#include "engine/pass/merge.h"
#include "gpu_filter.h"
#include "plugin/tool.h"

/* The buffer of a deferred frame. Each filter that adds to the pass changes it in place. */
typedef struct DeferredPass {
    GpuFilter *maker;  /* the last of those */
    GpuFilter *runner; /* the first whose pass measures, or else the maker */
    int length;        /* how many there are */
    AVFrame *input;    /* the finished frame that the first one got */
    Pass pass;         /* with its own references to the steps' sources */
} DeferredPass;

/* A buffer whose opaque pointer is this variable's address holds a DeferredPass. */
static char marker;

static DeferredPass *deferred_of(const AVFrame *frame)
{
    const AVBufferRef *buffer = frame->buf[0];
    return buffer && av_buffer_get_opaque(buffer) == &marker ? (DeferredPass *)buffer->data : NULL;
}

static void free_deferred(void *opaque, uint8_t *data)
{
    (void)opaque;
    DeferredPass *deferred = (DeferredPass *)data;
    for (int i = 0; i < deferred->pass.steps.count; i++)
        av_buffer_unref(&deferred->pass.steps.at[i].source);
    av_frame_free(&deferred->input);
    av_free(deferred);
}

void fusion_open(Fusion *fusion)
{
    fusion->enabled = switch_is_on("CUVF_FUSE", true);
}

static void name_filters(AVBPrint *text, const GpuFilter *last, int length)
{
    if (length > 1)
        name_filters(text, last->fusion.before, length - 1);
    void *log = last->filter.log;
    av_bprintf(text, "%s%s", length > 1 ? " + " : "", (*(const AVClass **)log)->item_name(log));
}

static void log_if_new(GpuFilter *last, int length)
{
    if (length == last->fusion.logged_length)
        return;
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_AUTOMATIC);
    name_filters(&text, last, length);
    av_log(last->filter.log, AV_LOG_VERBOSE, "One pass: %s\n", text.str);
    last->fusion.logged_length = length;
}

GpuPicture fusion_source(GpuFilter *gpu, const AVFrame *frame)
{
    const DeferredPass *deferred = deferred_of(frame);
    log_if_new(gpu, deferred ? deferred->length + 1 : 1);
    return gpu_picture_of(deferred ? deferred->input : frame);
}

/* Replaces `*frame` by `output`, or by nothing after a failure. */
static int replace(AVFrame **frame, AVFrame *output, int status)
{
    av_frame_free(frame);
    *frame = output;
    if (status < 0)
        av_frame_free(frame);
    return status;
}

static bool measures(const Pass *pass)
{
    return colour_steps_any(&pass->steps, STEP_MEASURES);
}

/* Measured peaks build up in a runner, so the filter that asks for them runs the pass, wherever that ends this time. */
static GpuFilter *runner_of(GpuFilter *last, const AVFrame *input)
{
    const DeferredPass *deferred = deferred_of(input);
    return deferred && measures(&deferred->pass) ? deferred->runner : last;
}

static int run(GpuFilter *runner, AVBufferRef *pool, GpuPicture from, const Pass *pass, AVFrame **frame)
{
    GpuStream *stream = &runner->stream;
    AVFrame *output;
    int status = frame_like(runner, pool, *frame, &pass->out, &output);
    if (status >= 0 && (status = gpu_begin(stream)) >= 0) {
        const GpuPicture to = gpu_picture_of(output);
        status = gpu_end(stream, pass_run(&runner->runner, stream, pass, &from, &to));
    }
    return replace(frame, output, status);
}

/* Runs a deferred pass. It writes to the pool that the frame names, as the filter's own may have changed since. */
static int finish(AVFrame **frame)
{
    const DeferredPass *deferred = deferred_of(*frame);
    log_if_new(deferred->maker, deferred->length);
    return run(deferred->runner, (*frame)->hw_frames_ctx, gpu_picture_of(deferred->input), &deferred->pass, frame);
}

int fusion_finish(AVFrame **frame)
{
    return deferred_of(*frame) ? finish(frame) : 0;
}

int fusion_accept(GpuFilter *gpu, AVFrame **frame)
{
    const GpuFilter *maker = deferred_of(*frame) ? deferred_of(*frame)->maker : gpu;
    return maker->stream.device->data == gpu->stream.device->data && maker->priority == gpu->priority ? 0
                                                                                                      : finish(frame);
}

/* A trim that follows a moving crop would need new weights for every frame. */
static bool trim_is_steady(Fusion *fusion, const Margins *trim)
{
    if (margins_empty(trim))
        return true;
    fusion->trim_moves |= !margins_empty(&fusion->trim) && memcmp(&fusion->trim, trim, sizeof(*trim)) != 0;
    fusion->trim = *trim;
    return !fusion->trim_moves;
}

static void renew_sources(ColourSteps *steps, const ColourSteps *from)
{
    for (const ColourStep *given = from->at; given < from->at + from->count; given++) {
        for (ColourStep *step = steps->at; given->source && step < steps->at + steps->count; step++) {
            if (step->table.fill == given->table.fill && step->table.variant == given->table.variant)
                step->source = given->source;
        }
    }
}

/* NULL if the two cannot be one. */
static const Pass *merge(LastMerge *last, const Pass *first, const Pass *second)
{
    if (!pass_equals(&last->first, first) || !pass_equals(&last->second, second)) {
        pass_assign(&last->first, first);
        pass_assign(&last->second, second);
        pass_assign(&last->merged, second);
        last->succeeded = pass_merge(first, &last->merged);
    } else {
        renew_sources(&last->merged.steps, &first->steps);
        renew_sources(&last->merged.steps, &second->steps);
    }
    return last->succeeded ? &last->merged : NULL;
}

static int join(GpuFilter *gpu, AVFrame **frame, Pass *pass, bool needs_own_runner)
{
    const DeferredPass *deferred = deferred_of(*frame);
    if (!deferred)
        return 0;
    gpu->fusion.before = deferred->maker;
    const Pass *merged =
        needs_own_runner && measures(&deferred->pass) ? NULL : merge(&gpu->fusion.last, &deferred->pass, pass);
    if (!merged || !trim_is_steady(&gpu->fusion, &merged->trim))
        return finish(frame);
    pass_assign(pass, merged);
    return 0;
}

int fusion_join(GpuFilter *gpu, AVFrame **frame, Pass *pass)
{
    return join(gpu, frame, pass, measures(pass));
}

int fusion_join_to_run(GpuFilter *gpu, AVFrame **frame, Pass *pass)
{
    return join(gpu, frame, pass, true);
}

/* A command may replace a filter's table while the frame waits. `pass` may borrow from `kept`. */
static int keep_steps(Pass *kept, const Pass *pass)
{
    AVBufferRef *old[PASS_MAX_STEPS];
    const int old_count = kept->steps.count;
    for (int i = 0; i < old_count; i++)
        old[i] = kept->steps.at[i].source;
    pass_assign(kept, pass);
    int status = 0;
    for (ColourStep *step = kept->steps.at; step < kept->steps.at + kept->steps.count; step++) {
        if (step->source && !(step->source = av_buffer_ref(step->source)))
            status = AVERROR(ENOMEM);
    }
    for (int i = 0; i < old_count; i++) {
        if (old[i])
            av_buffer_unref(&old[i]);
    }
    return status;
}

/* Replaces a finished frame by a deferred one that is like it, and has no pass yet. */
static int wrap(GpuFilter *gpu, AVFrame **frame)
{
    AVFrame *output = filter_new_frame(&gpu->filter);
    DeferredPass *deferred = av_malloc(sizeof(*deferred));
    if (!output || !deferred ||
        !(output->buf[0] = av_buffer_create((uint8_t *)deferred, sizeof(*deferred), free_deferred, &marker, 0))) {
        av_free(deferred);
        return replace(frame, output, AVERROR(ENOMEM));
    }
    deferred->length = deferred->pass.steps.count = 0;
    deferred->input = *frame;
    *frame = NULL;
    output->format = AV_PIX_FMT_CUDA;
    output->width = deferred->input->width;
    output->height = deferred->input->height;
    return replace(frame, output, av_frame_copy_props(output, deferred->input));
}

static int defer(GpuFilter *gpu, AVFrame **frame, const Pass *pass)
{
    int status = deferred_of(*frame) ? 0 : wrap(gpu, frame);
    if (status < 0)
        return status;
    DeferredPass *deferred = deferred_of(*frame);
    deferred->runner = runner_of(gpu, *frame);
    deferred->maker = gpu;
    deferred->length++;
    frame_redescribe(gpu, *frame, &pass->out);
    if ((status = keep_steps(&deferred->pass, pass)) < 0 ||
        (status = av_buffer_replace(&(*frame)->hw_frames_ctx, gpu->pool)) < 0)
        av_frame_free(frame);
    return status;
}

int fusion_produce(GpuFilter *gpu, AVFrame **frame, const Pass *pass)
{
    const GpuPicture picture = gpu_picture_of(*frame);
    if (!deferred_of(*frame) && (*frame)->hw_frames_ctx->data == gpu->pool->data &&
        pass_changes_nothing(pass, &picture)) {
        video_tag_frame(&pass->out, *frame);
        return 0;
    }
    const Filter *consumer = gpu->fusion.enabled ? filter_consumer(&gpu->filter) : NULL;
    if (consumer && consumer->type->flags & FILTER_TAKES_DEFERRED)
        return defer(gpu, frame, pass);
    return run(runner_of(gpu, *frame), gpu->pool, fusion_source(gpu, *frame), pass, frame);
}
