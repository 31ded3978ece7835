#include "fusion.h"

#include <stdlib.h>
#include <string.h>

#include <libavutil/bprint.h>
#include <libavutil/mem.h>

#include "engine/pass/merge.h"
#include "hwctx/pool.h"

/* The buffer of a deferred frame. */
typedef struct DeferredPass {
    Fusion *maker;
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

void fusion_open(Fusion *fusion, GpuFilter *gpu)
{
    const char *setting = getenv("CUVF_FUSE");
    fusion->gpu = gpu;
    fusion->enabled = !setting || strcmp(setting, "0") != 0;
}

void fusion_close(Fusion *fusion)
{
    if (fusion->gpu)
        pass_runner_free(&fusion->runner, &fusion->gpu->stream);
}

static void name_filters(AVBPrint *text, const Fusion *last, const AVFrame *input)
{
    const DeferredPass *deferred = deferred_of(input);
    if (deferred)
        name_filters(text, deferred->maker, deferred->input);
    void *log = last->gpu->filter.log;
    av_bprintf(text, "%s%s", deferred ? " + " : "", (*(const AVClass **)log)->item_name(log));
}

GpuPicture fusion_source(Fusion *fusion, const AVFrame *frame)
{
    int length = 1;
    const AVFrame *source = frame;
    for (; deferred_of(source); length++)
        source = deferred_of(source)->input;
    if (length != fusion->logged_length) {
        AVBPrint text;
        av_bprint_init(&text, 0, AV_BPRINT_SIZE_AUTOMATIC);
        name_filters(&text, fusion, frame);
        av_log(fusion->gpu->filter.log, AV_LOG_VERBOSE, "One pass: %s\n", text.str);
        fusion->logged_length = length;
    }
    return gpu_picture_of(source);
}

/* Gives `output` the properties of `like`, and the tags of the pass. */
static int describe_output(AVFrame *output, const AVFrame *like, const Pass *pass)
{
    const int status = av_frame_copy_props(output, like);
    video_tag_frame(&pass->out, output);
    return status;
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
static Fusion *runner_of(Fusion *last, const AVFrame *input)
{
    const DeferredPass *deferred = deferred_of(input);
    return deferred && measures(&deferred->pass) ? runner_of(deferred->maker, deferred->input) : last;
}

static int run(Fusion *fusion, AVBufferRef *pool, const AVFrame *input, const Pass *pass, AVFrame **frame)
{
    Fusion *runner = runner_of(fusion, input);
    GpuStream *stream = &runner->gpu->stream;
    AVFrame *output;
    int status = gpu_pool_get(pool, pass->out.width, pass->out.height, &output, stream->log);
    if (status >= 0 && (status = describe_output(output, *frame, pass)) >= 0 && (status = gpu_begin(stream)) >= 0) {
        const GpuPicture from = fusion_source(fusion, input);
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

int fusion_import(Fusion *fusion, AVFrame **frame)
{
    const GpuFilter *maker = deferred_of(*frame) ? deferred_of(*frame)->maker->gpu : fusion->gpu;
    const bool alike =
        maker->stream.device->data == fusion->gpu->stream.device->data && maker->priority == fusion->gpu->priority;
    const int status = alike ? 0 : finish(frame);
    return status < 0 ? status : gpu_filter_import(fusion->gpu, 0, frame);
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

int fusion_join(Fusion *fusion, AVFrame **frame, Pass *pass)
{
    const DeferredPass *deferred = deferred_of(*frame);
    if (!deferred)
        return 0;
    Pass merged = *pass;
    const bool needs_own_runner = measures(pass) || fusion->gpu->filter.type->flags & FILTER_SOFTWARE_OUTPUT;
    if ((needs_own_runner && measures(&deferred->pass)) || !pass_merge(&deferred->pass, &merged) ||
        !trim_is_steady(fusion, &merged.trim))
        return finish(frame);
    *pass = merged;
    return 0;
}

/* A command may replace a filter's table while the frame waits. */
static int keep_steps(Pass *kept, const Pass *pass)
{
    *kept = *pass;
    int status = 0;
    for (ColourStep *step = kept->steps.at; step < kept->steps.at + kept->steps.count; step++) {
        if (step->source && !(step->source = av_buffer_ref(step->source)))
            status = AVERROR(ENOMEM);
    }
    return status;
}

static int defer(Fusion *fusion, AVFrame **frame, const Pass *pass)
{
    AVFrame *output = av_frame_alloc();
    DeferredPass *deferred = av_malloc(sizeof(*deferred));
    if (!output || !deferred ||
        !(output->buf[0] = av_buffer_create((uint8_t *)deferred, sizeof(*deferred), free_deferred, &marker, 0))) {
        av_free(deferred);
        return replace(frame, output, AVERROR(ENOMEM));
    }
    deferred->maker = fusion;
    deferred->input = *frame;
    *frame = NULL;
    output->format = AV_PIX_FMT_CUDA;
    output->width = pass->out.width;
    output->height = pass->out.height;
    int status = keep_steps(&deferred->pass, pass);
    if (status >= 0 && (status = av_buffer_replace(&output->hw_frames_ctx, fusion->gpu->pool)) >= 0)
        status = describe_output(output, deferred->input, pass);
    return replace(frame, output, status);
}

int fusion_produce(Fusion *fusion, AVFrame **frame, const Pass *pass)
{
    const GpuPicture picture = gpu_picture_of(*frame);
    if (!deferred_of(*frame) && (*frame)->hw_frames_ctx->data == fusion->gpu->pool->data &&
        pass_changes_nothing(pass, &picture)) {
        video_tag_frame(&pass->out, *frame);
        return 0;
    }
    const Filter *consumer = fusion->enabled ? filter_consumer(&fusion->gpu->filter) : NULL;
    if (consumer && consumer->type->flags & FILTER_TAKES_DEFERRED)
        return defer(fusion, frame, pass);
    return run(fusion, fusion->gpu->pool, *frame, pass, frame);
}
