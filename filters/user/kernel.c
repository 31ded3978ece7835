/* kernel_cuvf: a user's own kernel. */
#include "engine/options.h"
#include "engine/user/permission.h"
#include "engine/user/user_kernel.h"
#include "plugin/frames.h"

typedef struct Kernel {
    GpuFilter gpu;
    char *path;
    int inputs;
    int size[2];
    enum AVPixelFormat format;
    UserKernel kernel;

    LinkInfo negotiated; /* for its matrix and range */
} Kernel;

#define STATE Kernel
static const AVOption options[] = {
    OPTION_STRING("file", path, NULL, "the kernel: .cu, .ptx, .cubin or .fatbin"),
    OPTION_STRING("params", kernel.params, NULL, "the kernel's parameters, as NAME=VALUE|NAME=VALUE", RUNTIME),
    OPTION_STRING("entry", kernel.entry, NULL, "which of the file's kernels to run"),
    OPTION_INT("inputs", inputs, 1, 1, CUVF_KERNEL_MAX_INPUTS, "number of inputs"),
    OPTION(IMAGE_SIZE, "size", size, "output size"),
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    OPTION(IMAGE_SIZE, "block", kernel.block, "threads in a block, as WIDTHxHEIGHT"),
    OPTION_STRING("state", kernel.state, NULL, "bytes that last from frame to frame"),
    OPTION(INT64, "heap", kernel.heap, "least bytes of the device heap, for malloc()", .max = MAX_BUFFER_BYTES),
    DITHER_OPTION(kernel.dither),
    SYNC_OPTIONS,
    OPTION_INT("history", gpu.earlier, 0, 0, CUVF_KERNEL_MAX_HISTORY,
               "earlier frames of the first input that the kernel sees"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    if (user_code_is_forbidden()) {
        av_log(filter->log, AV_LOG_ERROR, "kernel_cuvf is turned off here by " NO_USER_CODE_VARIABLE ".\n");
        return AVERROR(EPERM);
    }
    if (!self->path)
        return FILTER_ERROR(self, "Name the kernel with file=, such as file=sepia.cu.");
    const int status = kernel_file_read(&self->kernel.file, filter, self->path);
    return status < 0 ? status : filter_add_inputs(filter, self->inputs);
}

static void uninit(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    user_kernel_free(&self->kernel, &self->gpu.stream);
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    const Kernel *self = (const Kernel *)filter;
    return self->format == AV_PIX_FMT_NONE ? input : self->format;
}

static Video output_for(const Kernel *self, const Video *in, const LinkInfo *link)
{
    Video out = *in;
    out.format = predict_format(&self->gpu.filter, in->format);
    if (self->size[0]) {
        out.width = self->size[0];
        out.height = self->size[1];
    }
    const enum AVColorSpace matrix =
        self->format == AV_PIX_FMT_NONE ? link->matrix : video_matrix_for_named_format(&out, in, link->matrix);
    video_choose_colours(&out, in, matrix, link->range);
    return out;
}

static int process(Filter *filter, Turn *turn)
{
    Kernel *self = (Kernel *)filter;
    GpuFilter *gpu = &self->gpu;
    const AVFrame *first = turn->inputs[0];
    const Video in = video_of_frame(first);
    const Video out = output_for(self, &in, &self->negotiated);
    AVFrame *output;
    const bool keeps_size = out.width == gpu->link.width && out.height == gpu->link.height;
    int status = keeps_size ? 0 : user_kernel_size_state(&self->kernel, filter, &out);
    if (status >= 0 && !turn_is_complete(turn))
        return turn_pass_on_as(turn, &out, self->kernel.dither);
    if (status < 0 || (status = turn_new_output(turn, first, &out, &output)) < 0)
        return status;
    return user_kernel_launch(&self->kernel, turn, output);
}

static int collect(Filter *filter, Turn *turn)
{
    return turn_is_complete(turn) ? user_kernel_collect(&((Kernel *)filter)->kernel, turn) : 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Kernel *self = (Kernel *)filter;
    self->negotiated = *output;
    const Video in = input_video(inputs);
    const Video out = output_for(self, &in, output);
    if (out.width != in.width || out.height != in.height)
        filter_drop_link_side_data(filter, side_data_depends_on_size);
    int status = output_configure(&self->gpu, &out, NULL, output);
    if (status < 0 || (!self->kernel.loaded && (status = user_kernel_load(&self->kernel, &self->gpu)) < 0))
        return status;
    return user_kernel_size_state(&self->kernel, filter, &out);
}

/* The stream must not end well if its last frames faulted. */
static int end(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    return user_module_check(&self->kernel.program.module, &self->gpu.stream);
}

static int options_changed(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    return self->kernel.loaded ? user_kernel_set_params(&self->kernel, filter) : 0;
}

const GpuFilterType kernel_filter = {
    GPU_FILTER("kernel_cuvf", "Run your own CUDA kernel.", options, FILTER_TIMELINE | FILTER_DYNAMIC_INPUTS),
    .pairing = &pairing_to_first,
    .init = init,
    .uninit = uninit,
    .offer = offer_conversion,
    .predict_format = predict_format,
    .configure = configure,
    .options_changed = options_changed,
    .process = process,
    .collect = collect,
    .end = end,
};
