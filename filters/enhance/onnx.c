/* onnx_cuvf: a small picture-to-picture network, from an ONNX file. */
#include "engine/enhance/enhancer.h"
#include "engine/options.h"
#include "engine/pass_filter.h"

#define MEGABYTE 1000000

typedef struct Onnx {
    PassFilter base; /* its pass is the plain scaling */
    char *path;
    double strength;
    Enhancer enhancer;
    enum AVPixelFormat format;
    int dither;
    bool has_seen_fields;
} Onnx;

#define STATE Onnx
static const AVOption options[] = {
    OPTION_STRING("model", path, NULL, "an ONNX file"),
    OPTION_DOUBLE("strength", strength, 1, 0, 1, "the model's share; the rest is plain scaling", RUNTIME),
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    DITHER_OPTION(dither),
    OPTION_INT("scratch", enhancer.scratch, 900 * MEGABYTE, 1, 1000 * MEGABYTE, "the most bytes of GPU scratch memory"),
    OPTION_BOOL("tensor_cores", enhancer.tensor_cores, 1, "use tensor cores, where the GPU has them"),
    COMMON_OPTIONS,
};

static int init(void *state, PassOutput *output)
{
    Onnx *self = state;
    output->format = self->format;
    if (!self->path || !*self->path)
        return FILTER_ERROR(self, "It needs a model: use model=FILE.onnx.");
    return self->enhancer.model ? 0 : onnx_model_read(&self->enhancer.model, self->path, self->base.gpu.filter.log);
}

static void uninit(void *state)
{
    Onnx *self = state;
    enhancer_free(&self->enhancer, &self->base.gpu.stream);
}

static int shape(void *state, Pass *pass)
{
    Onnx *self = state;
    const int scale = enhancer_fit(&self->enhancer, &self->base.gpu.stream, pass->in.width, pass->in.height);
    if (scale < 0)
        return scale;
    pass->out.width *= scale;
    pass->out.height *= scale;
    pass->dither = self->dither;
    return 0;
}

static int process(Filter *filter, Turn *turn)
{
    Onnx *self = (Onnx *)filter;
    GpuFilter *gpu = &self->base.gpu;
    const AVFrame *input = turn->inputs[0];
    if (frame_is_interlaced(input) && !self->has_seen_fields) {
        av_log(filter->log, AV_LOG_WARNING,
               "The video is flagged as interlaced, and the model mixes its fields: put bwdif_cuvf first.\n");
        self->has_seen_fields = true;
    }
    Pass plain;
    AVFrame *output;
    int status = pass_filter_describe(&self->base, turn, &plain);
    if (status < 0 || (status = turn_new_output(turn, input, &plain.out, &output)) < 0)
        return status;
    const EnhancerJob job = {&plain, gpu_picture_of(input), gpu_picture_of(output),
                             turn->disabled ? 0 : self->strength};
    return enhancer_run(&self->enhancer, &gpu->runner, &gpu->stream, &job);
}

const GpuFilterType onnx_filter = {
    PASS_FILTER_ENTRIES(process, "onnx_cuvf", "Upscale or denoise with a small neural network on the GPU.", options, 0,
                        .init = init, .uninit = uninit, .shape = shape, .chooses_fields = true),
    /* The network reads finished frames, so an earlier filter's pass cannot be left to it. */
    .type.flags = FILTER_TIMELINE};
