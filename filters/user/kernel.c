/* kernel_cuvf: a user's own kernel. */
#include <string.h>

#include <libavutil/mem.h>

#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "engine/user/c_numbers.h"
#include "engine/user/permission.h"
#include "engine/user/pictures.h"
#include "engine/user/program.h"
#include "engine/user/settings.h"
#include "plugin/frames.h"

typedef struct Kernel {
    GpuFilter gpu;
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
    const int status = kernel_file_read(&self->file, filter, self->path);
    return status < 0 ? status : filter_add_inputs(filter, self->inputs);
}

static void uninit(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    GpuStream *stream = &self->gpu.stream;
    user_module_free(&self->program.module, stream);
    gpu_buffer_free(stream, &self->state_buffer);
    gpu_buffer_free(stream, &self->results_buffer);
    settings_free(&self->settings);
    kernel_file_free(&self->file);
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

static int evaluate_size(const Filter *filter, const char *name, const char *text, const Video *out, size_t *size)
{
    static const VariableName names[] = {SIZE_VARIABLES("w", "h", out), {0}};
    char *plain = av_strdup(text);
    if (!plain)
        return AVERROR(ENOMEM);
    c_numbers_drop_suffixes(plain);
    double value;
    const int status =
        expression_evaluate(filter, name, plain, names, &(Variables){.out = {out->width, out->height}}, &value);
    av_free(plain);
    if (status >= 0 && !(value >= 0 && value <= MAX_BUFFER_BYTES))
        return FILTER_ERROR(filter, "%s=%s is not a number of bytes from 0 to 1Ti.", name, text);
    *size = status < 0 ? 0 : (size_t)ceil(value);
    return status;
}

/* State that has to change its size starts afresh. */
static int size_state(Kernel *self, const Video *out)
{
    const Filter *filter = &self->gpu.filter;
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
    GpuStream *stream = &self->gpu.stream;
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

static int write_history(Kernel *self, const Turn *turn, const Image *output)
{
    GpuStream *stream = &self->gpu.stream;
    const Image present = image_of_frame(turn->inputs[0]);
    CuvfHistory history = {self->gpu.earlier, (int)FFMIN(turn->place, self->gpu.earlier)};
    int status = 0;
    for (int age = 0; status >= 0 && age <= history.length; age++) {
        const Image image = image_of_frame(turn_nearest(turn, -age)->inputs[0]);
        status = describe_input(&history.at[age], &image, &present, output, self->program.level, stream->log);
    }
    const size_t size = offsetof(CuvfHistory, at) + (history.length + 1) * sizeof(CuvfPicture);
    return status < 0 ? status : gpu_buffer_write(stream, &self->program.history, &history, size);
}

static int launch(Kernel *self, Turn *turn, const AVFrame *output)
{
    GpuStream *stream = &self->gpu.stream;
    Program *program = &self->program;
    const double time = expression_time(turn->pts, self->gpu.link.time_base);
    Arguments arguments = {.frame = {.time = time, .number = turn->number, .inputs = self->inputs}};
    settings_evaluate(&self->settings, &program->params,
                      &(Variables){.out = {output->width, output->height}, .n = (double)turn->number, .t = time});
    memcpy(arguments.params, program->params.values, sizeof(arguments.params));

    Image inputs[CUVF_KERNEL_MAX_INPUTS];
    for (int i = 0; i < self->inputs; i++)
        inputs[i] = image_of_frame(turn->inputs[i]);
    const Image out = image_of_frame(output);
    int status = describe_pictures(&arguments.frame, inputs, &out, program->level, self->dither, stream->log);
    if (status < 0 || (status = prepare_buffers(self, &arguments.frame)) < 0 ||
        (self->gpu.earlier && (status = write_history(self, turn, &out)) < 0))
        return status;
    if (program->level != CUVF_LEVEL_RAW)
        choose_tiles(&arguments.frame, inputs, &out, program->tiles);
    const GpuGrid grid = grid_for_pictures(&arguments.frame, program->level, self->block[0], self->block[1]);
    if ((status = user_module_launch(&program->module, stream, grid, &arguments)) < 0 || !program->results.count)
        return status;
    return gpu_readback_copy(stream, &turn->results, self->results_buffer.address, program->results.size);
}

static int attach_results(const Kernel *self, const Turn *turn)
{
    const Fields *results = &self->program.results;
    int status = 0;
    for (int i = 0; status >= 0 && i < results->count; i++) {
        char key[FIELD_NAME_SIZE + 16];
        snprintf(key, sizeof(key), "lavfi.kernel.%s", results->at[i].name);
        char *value = field_text(&results->at[i], turn->results.bytes);
        status =
            value ? av_dict_set(&turn->outputs[0]->metadata, key, value, AV_DICT_MATCH_CASE | AV_DICT_DONT_STRDUP_VAL)
                  : AVERROR(ENOMEM);
    }
    return status;
}

static int process(Filter *filter, Turn *turn)
{
    Kernel *self = (Kernel *)filter;
    GpuFilter *gpu = &self->gpu;
    const AVFrame *first = turn->inputs[0];
    const Video in = video_of_frame(first);
    const Video out = output_for(self, &in, &self->negotiated);
    AVFrame *output;
    int status = out.width == gpu->link.width && out.height == gpu->link.height ? 0 : size_state(self, &out);
    if (status >= 0 && !turn_is_complete(turn))
        return turn_pass_on_as(turn, &out, self->dither);
    return status < 0 || (status = turn_new_output(turn, first, &out, &output)) < 0 ? status
                                                                                    : launch(self, turn, output);
}

/* A fault shows some time after its launch. Most come with the first frame, so that one is waited for. */
static int collect(Filter *filter, Turn *turn)
{
    Kernel *self = (Kernel *)filter;
    if (!turn_is_complete(turn))
        return 0;
    const int status =
        self->proven && !self->program.results.count ? 0 : user_module_check(&self->program.module, &self->gpu.stream);
    self->proven = true;
    return status < 0 ? status : attach_results(self, turn);
}

static int load(Kernel *self)
{
    const Filter *filter = &self->gpu.filter;
    Program *program = &self->program;
    user_module_free(&program->module, &self->gpu.stream);
    int status = program_load(program, filter, &self->gpu.stream, &self->file, self->entry, self->heap);
    if (status < 0 || (status = program_fit_block(program, filter, &self->block[0], &self->block[1])) < 0)
        return status;
    if (self->inputs < program->needed_inputs)
        return FILTER_ERROR(self, "Kernel %s needs %d inputs: add inputs=%d.", program->module.name,
                            program->needed_inputs, program->needed_inputs);
    if (self->gpu.earlier && program->history.size != sizeof(CuvfHistory))
        return FILTER_ERROR(self, "%s was built before history= existed: compile it again.", self->path);
    status = settings_apply(&self->settings, &program->params, filter, self->params);
    self->loaded = status >= 0;
    return status;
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
    if (status < 0 || (!self->loaded && (status = load(self)) < 0))
        return status;
    return size_state(self, &out);
}

/* The stream must not end well if its last frames faulted. */
static int end(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    return user_module_check(&self->program.module, &self->gpu.stream);
}

static int options_changed(Filter *filter)
{
    Kernel *self = (Kernel *)filter;
    return self->loaded ? settings_apply(&self->settings, &self->program.params, filter, self->params) : 0;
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
