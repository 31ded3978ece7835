#include "fusion.h"

#include <string.h>

#include <libavutil/bprint.h>
#include <libavutil/mem.h>

#include "engine/pass/merge.h"
#include "gpu_filter.h"
#include "plugin/tool.h"

/* The buffer of a deferred frame. */
typedef struct DeferredPass {
    GpuFilter *maker;
    AVFrame *input; /* the maker's, which may be deferred too */
    Pass pass;      /* from the first finished input, with its own references to the steps' sources */
} DeferredPass;

/* A buffer whose opaque pointer is this variable's address holds a DeferredPass. */
static char marker;

static const DeferredPass *deferred_of(const AVFrame *frame)
{
    const AVBufferRef *buffer = frame->buf[0];
    return buffer && av_buffer_get_opaque(buffer) == &marker ? (const DeferredPass *)buffer->data : NULL;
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

static void name_filters(AVBPrint *text, const GpuFilter *last, const AVFrame *input)
{
    const DeferredPass *deferred = deferred_of(input);
    if (deferred)
        name_filters(text, deferred->maker, deferred->input);
    void *log = last->filter.log;
    av_bprintf(text, "%s%s", deferred ? " + " : "", (*(const AVClass **)log)->item_name(log));
}

GpuPicture fusion_source(GpuFilter *gpu, const AVFrame *frame)
{
    int length = 1;
    const AVFrame *source = frame;
    for (; deferred_of(source); length++)
        source = deferred_of(source)->input;
    if (length != gpu->fusion.logged_length) {
        AVBPrint text;
        av_bprint_init(&text, 0, AV_BPRINT_SIZE_AUTOMATIC);
        name_filters(&text, gpu, frame);
        av_log(gpu->filter.log, AV_LOG_VERBOSE, "One pass: %s\n", text.str);
        gpu->fusion.logged_length = length;
    }
    return gpu_picture_of(source);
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
    return deferred && measures(&deferred->pass) ? runner_of(deferred->maker, deferred->input) : last;
}

static int run(GpuFilter *gpu, AVBufferRef *pool, const AVFrame *input, const Pass *pass, AVFrame **frame)
{
    GpuFilter *runner = runner_of(gpu, input);
    GpuStream *stream = &runner->stream;
    AVFrame *output;
    int status = frame_like(runner, pool, *frame, &pass->out, &output);
    if (status >= 0 && (status = gpu_begin(stream)) >= 0) {
        const GpuPicture from = fusion_source(gpu, input);
        const GpuPicture to = gpu_picture_of(output);
        status = gpu_end(stream, pass_run(&runner->runner, stream, pass, &from, &to));
    }
    return replace(frame, output, status);
}

/* Runs a deferred pass. It writes to the pool that the frame names, as the filter's own may have changed since. */
static int finish(AVFrame **frame)
{
    const DeferredPass *deferred = deferred_of(*frame);
    return run(deferred->maker, (*frame)->hw_frames_ctx, deferred->input, &deferred->pass, frame);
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

static int join(GpuFilter *gpu, AVFrame **frame, Pass *pass, bool needs_own_runner)
{
    const DeferredPass *deferred = deferred_of(*frame);
    if (!deferred)
        return 0;
    Pass merged;
    pass_assign(&merged, pass);
    if ((needs_own_runner && measures(&deferred->pass)) || !pass_merge(&deferred->pass, &merged) ||
        !trim_is_steady(&gpu->fusion, &merged.trim))
        return finish(frame);
    pass_assign(pass, &merged);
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

/* A command may replace a filter's table while the frame waits. */
static int keep_steps(Pass *kept, const Pass *pass)
{
    pass_assign(kept, pass);
    int status = 0;
    for (ColourStep *step = kept->steps.at; step < kept->steps.at + kept->steps.count; step++) {
        if (step->source && !(step->source = av_buffer_ref(step->source)))
            status = AVERROR(ENOMEM);
    }
    return status;
}

static int defer(GpuFilter *gpu, AVFrame **frame, const Pass *pass)
{
    AVFrame *output = filter_new_frame(&gpu->filter);
    DeferredPass *deferred = av_malloc(sizeof(*deferred));
    if (!output || !deferred ||
        !(output->buf[0] = av_buffer_create((uint8_t *)deferred, sizeof(*deferred), free_deferred, &marker, 0))) {
        av_free(deferred);
        return replace(frame, output, AVERROR(ENOMEM));
    }
    deferred->maker = gpu;
    deferred->input = *frame;
    *frame = NULL;
    output->format = AV_PIX_FMT_CUDA;
    output->width = pass->out.width;
    output->height = pass->out.height;
    int status = keep_steps(&deferred->pass, pass);
    if (status >= 0 && (status = av_buffer_replace(&output->hw_frames_ctx, gpu->pool)) >= 0)
        status = frame_describe(gpu, output, deferred->input, &pass->out);
    return replace(frame, output, status);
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
    return run(gpu, gpu->pool, *frame, pass, frame);
}
