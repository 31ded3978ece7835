/* cuvf_filter_register(): the plumbing around an application's callbacks. */
#include <string.h>

#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "cuvf.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "plugin/frames.h"
#include "plugin/registry.h"
#include "public.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define MAX_NAME_LENGTH 64
#define MAX_STATE_SIZE (1 << 30)

typedef struct ApplicationType {
    GpuFilterType type;
    CuvfFilterType given;
    AVOption options[];
} ApplicationType;

typedef struct ApplicationFilter {
    GpuFilter gpu;
    bool started;
    CuvfShape in, out; /* `in` is zero until the application has accepted one */
    max_align_t state[];
} ApplicationFilter;

static const CuvfFilterType *callbacks(const ApplicationFilter *self)
{
    return &((const ApplicationType *)self->gpu.filter.type)->given;
}

static void uninit(Filter *filter)
{
    ApplicationFilter *self = (ApplicationFilter *)filter;
    GpuStream *stream = &self->gpu.stream;
    if (self->started && callbacks(self)->close) {
        const bool entered = gpu_device_enter_to_free(stream->device);
        gpu_stream_drain(stream);
        callbacks(self)->close(self->state);
        gpu_device_leave_after_freeing(entered);
    }
}

static int ask_for_shape(ApplicationFilter *self, const CuvfShape *in)
{
    void *log = self->gpu.filter.log;
    int status = gpu_device_enter(self->gpu.stream.device, log);
    if (status < 0)
        return status;
    /* The application may free what queued work still uses. */
    gpu_stream_drain(&self->gpu.stream);
    self->started = true;
    self->in = (CuvfShape){0};
    self->out = *in;
    if (callbacks(self)->configure && (status = callbacks(self)->configure(self->state, in, &self->out)) < 0)
        av_log(log, AV_LOG_ERROR, "The filter refused its options or its %dx%d %s input: %s.\n", in->width, in->height,
               av_get_pix_fmt_name(in->format), av_err2str(status));
    else if (!av_pix_fmt_desc_get(self->out.format))
        status = FILTER_ERROR(self, "The filter's output format %d is not an AVPixelFormat.", self->out.format);
    else
        self->in = *in;
    return gpu_device_leave(status, log);
}

static int output_for(ApplicationFilter *self, const Video *in, Video *out)
{
    const CuvfShape shape = {in->width, in->height, in->format};
    const int status = memcmp(&shape, &self->in, sizeof(shape)) ? ask_for_shape(self, &shape) : 0;
    if (status < 0)
        return status;
    *out = *in;
    out->width = self->out.width;
    out->height = self->out.height;
    out->format = self->out.format;
    video_choose_colours(out, in, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED);
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    ApplicationFilter *self = (ApplicationFilter *)filter;
    const Video in = input_video(inputs);
    Video out;
    const int status = output_for(self, &in, &out);
    if (status < 0)
        return status;
    if (out.width != in.width || out.height != in.height)
        filter_drop_link_side_data(filter, side_data_depends_on_size);
    return output_configure(&self->gpu, &out, NULL, output);
}

static int process(Filter *filter, Turn *turn)
{
    ApplicationFilter *self = (ApplicationFilter *)filter;
    const Video in = video_of_frame(turn->inputs[0]);
    Video out;
    AVFrame *output;
    int status = output_for(self, &in, &out);
    if (status < 0 || (status = turn_new_output(turn, turn->inputs[0], &out, &output)) < 0)
        return status;
    status = callbacks(self)->process(self->state, turn->inputs[0], output, self->gpu.stream.handle);
    if (status < 0)
        av_log(filter->log, AV_LOG_ERROR, "The filter failed on a frame: %s.\n", av_err2str(status));
    return FFMIN(status, 0);
}

/* Returns the number of options, or an AVERROR. */
static int check_type(const CuvfFilterType *type)
{
    const size_t length = type->name ? strlen(type->name) : 0;
    if (!length || length > MAX_NAME_LENGTH || strspn(type->name, NAME_CHARACTERS) != length)
        return PUBLIC_ERROR("A filter's name must be 1 to %d letters, digits and underscores.", MAX_NAME_LENGTH);
    if (!type->process || type->state_size > MAX_STATE_SIZE)
        return PUBLIC_ERROR("The filter %s needs a process callback, and a state of at most 1 GiB.", type->name);
    int count = 0;
    for (const AVOption *option = type->options; option && option->name; option++, count++) {
        if (option->type != AV_OPT_TYPE_CONST && (size_t)option->offset >= type->state_size)
            return PUBLIC_ERROR("The option %s of %s lies outside the state: set state_size.", option->name,
                                type->name);
    }
    return count;
}

static ApplicationType *new_type(const CuvfFilterType *given, int option_count)
{
    static const AVOption common[] = {COMMON_OPTIONS};
    ApplicationType *made = av_mallocz(sizeof(*made) + option_count * sizeof(AVOption) + sizeof(common));
    if (!made)
        return NULL;
    for (int i = 0; i < option_count; i++) {
        AVOption *option = &made->options[i];
        *option = given->options[i];
        option->flags |= OPTION_FLAGS;
        option->offset += option->type == AV_OPT_TYPE_CONST ? 0 : (int)offsetof(ApplicationFilter, state);
    }
    memcpy(made->options + option_count, common, sizeof(common));
    made->given = *given;
    made->type = (GpuFilterType){.type = {.name = given->name,
                                          .description = given->description ? given->description : "",
                                          .options = made->options,
                                          .size = sizeof(ApplicationFilter) + given->state_size,
                                          .flags = FILTER_KEEPS_LOCALE,
                                          .ops = &gpu_filter_ops},
                                 .needs = TIDY_FRAMES,
                                 .uninit = uninit,
                                 .configure = configure,
                                 .process = process};
    return made;
}

int cuvf_filter_register(const CuvfFilterType *type)
{
    CuvfFilterType given;
    int status = PUBLIC_STRUCT_READ(&given, type, CuvfFilterType, close);
    if (status < 0 || (status = check_type(&given)) < 0)
        return status;
    ApplicationType *made = new_type(&given, status);
    if (!made)
        return AVERROR(ENOMEM);
    if ((status = registry_problem() ? AVERROR(ENOSYS) : registry_add(&made->type.type)) < 0) {
        const char *reason = status == AVERROR(EEXIST) ? "its name is taken." : "there are too many filters.";
        av_log(NULL, AV_LOG_ERROR, "cuvf: Cannot add the filter %s: %s\n", given.name,
               registry_problem() ? registry_problem() : reason);
        av_free(made);
    }
    return status;
}
