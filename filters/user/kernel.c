/* kernel_cuvf: a user's own kernel. */
#include <stdlib.h>
#include <string.h>

#include "engine/options.h"
#include "engine/sync.h"
#include "engine/user/pictures.h"
#include "engine/user/program.h"
#include "engine/user/settings.h"
#include "hwctx/readback.h"
#include "plugin/frames.h"

#define MAX_BUFFER_BYTES 0x1p40

typedef struct Kernel {
    SyncFilter sync;
    char *path, *params, *entry, *state;
    int inputs;
    int size[2], block[2];
    enum AVPixelFormat format;
    int64_t heap;
    int dither;

    LinkInfo negotiated; /* for its matrix and range */
    KernelFile file;
    Program program;
    bool loaded, proven;
    Settings settings;
    GpuBuffer state_buffer, results_buffer;
    size_t state_size;
    bool state_is_set;
    Readback results;
} Kernel;

#define STATE Kernel
static const AVOption options[] = {
    OPTION_STRING("file", path, NULL, "the kernel: .cu, .ptx, .cubin or .fatbin"),
    OPTION_STRING("params", params, NULL, "the kernel's parameters, as NAME=VALUE|NAME=VALUE", RUNTIME),
    OPTION_STRING("entry", entry, NULL, "which of the file's kernels to run"),
    OPTION_INT("inputs", inputs, 1, 1, CUVF_KERNEL_MAX_INPUTS, "number of inputs"),
    OPTION(IMAGE_SIZE, "size", size, "output size"),
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    OPTION(IMAGE_SIZE, "block", block, "threads in a block, as WIDTHxHEIGHT"),
    OPTION_STRING("state", state, NULL, "bytes that last from frame to frame"),
    OPTION(INT64, "heap", heap, "least bytes of the device heap, for malloc()", .max = MAX_BUFFER_BYTES),
    DITHER_OPTION(dither),
    SYNC_OPTIONS,
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    const char *forbidden = getenv("CUVF_NO_USER_KERNELS");
    if (forbidden && *forbidden && strcmp(forbidden, "0") != 0) {
        av_log(filter->log, AV_LOG_ERROR, "kernel_cuvf is turned off here by CUVF_NO_USER_KERNELS.\n");
        return AVERROR(EPERM);
    }
    if (!self->path)
        return FILTER_ERROR(self, "Name the kernel with file=, such as file=sepia.cu.");
    const int status = kernel_file_read(&self->file, filter, self->path);
    return status < 0 ? status : filter_add_inputs(filter, self->inputs);
}

static void uninit(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    GpuStream *stream = &self->sync.gpu.stream;
    user_module_free(&self->program.module, stream);
    gpu_buffer_free(stream, &self->state_buffer);
    gpu_buffer_free(stream, &self->results_buffer);
    gpu_readback_free(stream, &self->results);
    settings_free(&self->settings);
    bytes_free(&self->file.contents);
    sync_uninit(filter);
}

static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    output->converts_colour = true;
    return gpu_filter_offer(filter, inputs, output);
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    const Kernel *self = (const Kernel *)filter;
    return self->format == AV_PIX_FMT_NONE ? input : self->format;
}

static Video output_for(const Kernel *self, const Video *in, const LinkInfo *link)
{
    Video out = *in;
    out.format = predict_format(&self->sync.gpu.filter, in->format);
    if (self->size[0]) {
        out.width = self->size[0];
        out.height = self->size[1];
    }
    video_choose_colours(&out, in, link->matrix, link->range);
    return out;
}

static int evaluate_size(const Filter *filter, const char *name, const char *text, const Video *out, size_t *size)
{
    static const VariableName names[] = {SIZE_VARIABLES("w", "h", out), {0}};
    double value;
    const int status =
        expression_evaluate(filter, name, text, names, &(Variables){.out = {out->width, out->height}}, &value);
    if (status >= 0 && !(value >= 0 && value <= MAX_BUFFER_BYTES))
        return FILTER_ERROR(filter, "%s=%s is not a number of bytes from 0 to 1Ti.", name, text);
    *size = status < 0 ? 0 : (size_t)ceil(value);
    return status;
}

/* State that has to change its size starts afresh. */
static int size_state(Kernel *self, const Video *out)
{
    const Filter *filter = &self->sync.gpu.filter;
    const char *needs = self->program.needed_state;
    size_t needed = 0;
    int status = *needs ? evaluate_size(filter, "CUVF_NEEDS", needs, out, &needed) : 0;
    size_t size = needed;
    if (status < 0 || (self->state && (status = evaluate_size(filter, "state", self->state, out, &size)) < 0))
        return status;
    if (size < needed)
        return FILTER_ERROR(self, "Kernel %s needs %zu bytes of state, not %zu: raise state=, or leave it out.",
                            self->program.module.name, needed, size);
    self->state_is_set &= size == self->state_size;
    self->state_size = size;
    return 0;
}

static int prepare_buffers(Kernel *self, CuvfFrame *frame)
{
    GpuStream *stream = &self->sync.gpu.stream;
    const Fields *results = &self->program.results;
    int status = 0;
    if (self->state_size && !self->state_is_set) {
        if ((status = gpu_buffer_reserve(stream, &self->state_buffer, self->state_size)) >= 0)
            status = gpu_clear(stream, self->state_buffer.address, self->state_size);
        self->state_is_set = status >= 0;
    }
    if (status >= 0 && results->count)
        status = gpu_buffer_write(stream, &self->results_buffer, results->values, results->size);
    frame->state = self->state_size ? (void *)self->state_buffer.address : NULL;
    frame->state_size = self->state_size;
    frame->results = (void *)self->results_buffer.address;
    return status;
}

static int launch(Kernel *self, const FrameSet *set, const AVFrame *output)
{
    GpuStream *stream = &self->sync.gpu.stream;
    Program *program = &self->program;
    const double time = expression_time(set->pts, self->sync.output_time_base);
    Arguments arguments = {.frame = {.time = time, .number = set->number, .inputs = self->inputs}};
    settings_evaluate(&self->settings, &program->params,
                      &(Variables){.out = {output->width, output->height}, .n = (double)set->number, .t = time});
    memcpy(arguments.params, program->params.values, sizeof(arguments.params));

    Image inputs[CUVF_KERNEL_MAX_INPUTS];
    for (int i = 0; i < self->inputs; i++)
        inputs[i] = image_of_frame(set->frames[i]);
    const Image out = image_of_frame(output);
    int status = describe_pictures(&arguments.frame, inputs, &out, program->level, self->dither, stream->log);
    if (status < 0 || (status = prepare_buffers(self, &arguments.frame)) < 0)
        return status;
    const GpuGrid grid = grid_for_pictures(&arguments.frame, program->level, self->block[0], self->block[1]);
    if ((status = user_module_launch(&program->module, stream, grid, &arguments)) < 0 || !program->results.count)
        return status;
    return gpu_readback_copy(stream, &self->results, self->results_buffer.address, program->results.size);
}

static int attach_results(const Kernel *self, AVFrame *output)
{
    const Fields *results = &self->program.results;
    int status = 0;
    for (int i = 0; status >= 0 && i < results->count; i++) {
        char key[FIELD_NAME_SIZE + 16], value[32];
        snprintf(key, sizeof(key), "lavfi.kernel.%s", results->at[i].name);
        field_print(&results->at[i], self->results.bytes, value, sizeof(value));
        status = av_dict_set(&output->metadata, key, value, AV_DICT_MATCH_CASE);
    }
    return status;
}

/* A fault shows some time after its launch. Most come with the first frame, so that one is waited for. */
static int run_kernel(Kernel *self, const FrameSet *set, AVFrame *output)
{
    GpuStream *stream = &self->sync.gpu.stream;
    int status = gpu_begin(stream);
    if (status < 0 || (status = gpu_end(stream, launch(self, set, output))) < 0)
        return status;
    if (!self->proven || self->program.results.count)
        status = user_module_check(&self->program.module, stream);
    self->proven = true;
    return status < 0 ? status : attach_results(self, output);
}

static int pass_on(Kernel *self, const AVFrame *input, const Video *out, const AVFrame *output)
{
    GpuFilter *gpu = &self->sync.gpu;
    const Video in = video_of_frame(input);
    Pass pass = pass_copying_frame(input, &in);
    pass.out = *out;
    pass.dither = self->dither;
    const GpuPicture from = gpu_picture_of(input);
    const GpuPicture to = gpu_picture_of(output);
    const int status = gpu_begin(&gpu->stream);
    return status < 0 ? status : gpu_end(&gpu->stream, pass_run(&gpu->copier, &gpu->stream, &pass, &from, &to));
}

static int make_output(Kernel *self, const FrameSet *set, AVFrame **output)
{
    GpuFilter *gpu = &self->sync.gpu;
    const AVFrame *first = set->frames[0];
    const Video in = video_of_frame(first);
    const Video out = output_for(self, &in, &self->negotiated);
    int status = out.width == gpu->link.width && out.height == gpu->link.height ? 0 : size_state(self, &out);
    if (status < 0 || (status = gpu_filter_update_output(gpu, &out, NULL)) < 0 ||
        (status = gpu_filter_new_frame(gpu, first, &out, output)) < 0)
        return status;
    if (out.width != first->width || out.height != first->height)
        frame_drop_side_data(*output, side_data_depends_on_size);

    bool runs = !set->disabled;
    for (int i = 1; i < self->inputs; i++)
        runs &= set->frames[i] != NULL;
    return runs ? run_kernel(self, set, *output) : pass_on(self, first, &out, *output);
}

static int combine(void *state, const FrameSet *set, AVFrame **output)
{
    Kernel *self = state;
    AVFrame *first;
    int status = sync_take_first(&self->sync, &first);
    if (status >= 0)
        status = make_output(self, set, output);
    av_frame_free(&first);
    return status;
}

static int load(Kernel *self)
{
    const Filter *filter = &self->sync.gpu.filter;
    Program *program = &self->program;
    user_module_free(&program->module, &self->sync.gpu.stream);
    int status = program_load(program, filter, &self->sync.gpu.stream, &self->file, self->entry, self->heap);
    if (status < 0 || (status = program_fit_block(program, filter, &self->block[0], &self->block[1])) < 0)
        return status;
    if (self->inputs < program->needed_inputs)
        return FILTER_ERROR(self, "Kernel %s needs %d inputs: add inputs=%d.", program->module.name,
                            program->needed_inputs, program->needed_inputs);
    status = settings_apply(&self->settings, &program->params, filter, self->params);
    self->loaded = status >= 0;
    return status;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Kernel *self = (Kernel *)filter;
    int status = sync_configure(&self->sync, inputs, output, SYNC_TO_FIRST, combine);
    if (status < 0)
        return status;
    self->negotiated = *output;
    const Video in = input_video(inputs);
    const Video out = output_for(self, &in, output);
    if (out.width != in.width || out.height != in.height)
        filter_drop_link_side_data(filter, side_data_depends_on_size);
    if ((status = gpu_filter_configure_output(&self->sync.gpu, &out, NULL, output)) < 0 ||
        (!self->loaded && (status = load(self)) < 0))
        return status;
    return size_state(self, &out);
}

/* The stream must not end well if its last frames faulted. */
static int request(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    bool may_end = false;
    for (int i = 0; i < (self->sync.shortest ? self->inputs : 1); i++)
        may_end |= filter_input_ended(filter, i);
    const int status = may_end ? user_module_check(&self->program.module, &self->sync.gpu.stream) : 0;
    return status < 0 ? status : sync_request(filter);
}

static int options_changed(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    return self->loaded ? settings_apply(&self->settings, &self->program.params, filter, self->params) : 0;
}

static const FilterOps ops = {.init = init,
                              .uninit = uninit,
                              .offer = offer,
                              .predict_format = predict_format,
                              .configure = configure,
                              .receive = sync_receive,
                              .request = request,
                              .options_changed = options_changed};

const FilterType kernel_filter = {.name = "kernel_cuvf",
                                  .description = "Run your own CUDA kernel.",
                                  .options = options,
                                  .size = sizeof(Kernel),
                                  .flags = FILTER_TIMELINE | FILTER_DYNAMIC_INPUTS,
                                  .ops = &ops};
