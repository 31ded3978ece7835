#include "user_kernel.h"

#include <string.h>

#include <libavutil/mem.h>

#include "c_numbers.h"
#include "pictures.h"

int user_kernel_set_params(UserKernel *self, const Filter *filter)
{
    return settings_apply(&self->settings, &self->program.params, filter, self->params);
}

int user_kernel_load(UserKernel *self, GpuFilter *gpu)
{
    const Filter *filter = &gpu->filter;
    Program *program = &self->program;
    user_module_free(&program->module, &gpu->stream);
    int status = program_load(program, filter, &gpu->stream, &self->file, self->entry, self->heap);
    if (status < 0 || (status = program_fit_block(program, filter, &self->block[0], &self->block[1])) < 0)
        return status;
    if (filter->input_count < program->needed_inputs)
        return FILTER_ERROR(filter, "Kernel %s needs %d inputs: add inputs=%d.", program->module.name,
                            program->needed_inputs, program->needed_inputs);
    if (gpu->earlier && program->history.size != sizeof(CuvfHistory))
        return FILTER_ERROR(filter, "%s was built before history= existed: compile it again.", self->file.path);
    status = user_kernel_set_params(self, filter);
    self->loaded = status >= 0;
    return status;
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

int user_kernel_size_state(UserKernel *self, const Filter *filter, const Video *out)
{
    const char *needs = self->program.needed_state;
    size_t needed = 0;
    int status = *needs ? evaluate_size(filter, "CUVF_NEEDS", needs, out, &needed) : 0;
    size_t size = needed;
    if (status < 0 || (self->state && (status = evaluate_size(filter, "state", self->state, out, &size)) < 0))
        return status;
    if (size < needed)
        return FILTER_ERROR(filter, "Kernel %s needs %zu bytes of state, not %zu: raise state=, or leave it out.",
                            self->program.module.name, needed, size);
    self->state_is_set &= size == self->state_size;
    self->state_size = size;
    return 0;
}

static int prepare_buffers(UserKernel *self, GpuStream *stream, CuvfFrame *frame)
{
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

static int write_history(UserKernel *self, const Turn *turn, const Image *output)
{
    GpuStream *stream = &turn->gpu->stream;
    const Image present = image_of_frame(turn->inputs[0]);
    CuvfHistory history = {turn->gpu->earlier, (int)FFMIN(turn->place, turn->gpu->earlier)};
    int status = 0;
    for (int age = 0; status >= 0 && age <= history.length; age++) {
        const Image image = image_of_frame(turn_nearest(turn, -age)->inputs[0]);
        status = describe_input(&history.at[age], &image, &present, output, self->program.level, stream->log);
    }
    const size_t size = offsetof(CuvfHistory, at) + (history.length + 1) * sizeof(CuvfPicture);
    return status < 0 ? status : gpu_buffer_write(stream, &self->program.history, &history, size);
}

int user_kernel_launch(UserKernel *self, Turn *turn, const AVFrame *output)
{
    GpuStream *stream = &turn->gpu->stream;
    Program *program = &self->program;
    const int input_count = turn->gpu->filter.input_count;
    const double time = expression_time(turn->pts, turn->gpu->link.time_base);
    Arguments arguments = {.frame = {.time = time, .number = turn->number, .inputs = input_count}};
    settings_evaluate(&self->settings, &program->params,
                      &(Variables){.out = {output->width, output->height}, .n = (double)turn->number, .t = time});
    memcpy(arguments.params, program->params.values, sizeof(arguments.params));

    Image inputs[CUVF_KERNEL_MAX_INPUTS];
    for (int i = 0; i < input_count; i++)
        inputs[i] = image_of_frame(turn->inputs[i]);
    const Image out = image_of_frame(output);
    int status = describe_pictures(&arguments.frame, inputs, &out, program->level, self->dither, stream->log);
    if (status < 0 || (status = prepare_buffers(self, stream, &arguments.frame)) < 0 ||
        (turn->gpu->earlier && (status = write_history(self, turn, &out)) < 0))
        return status;
    if (program->level != CUVF_LEVEL_RAW)
        choose_tiles(&arguments.frame, inputs, &out, program->tiles);
    const GpuGrid grid = grid_for_pictures(&arguments.frame, program->level, self->block[0], self->block[1]);
    if ((status = user_module_launch(&program->module, stream, grid, &arguments)) < 0 || !program->results.count)
        return status;
    return gpu_readback_copy(stream, &turn->results, self->results_buffer.address, program->results.size);
}

static int attach_results(const UserKernel *self, const Turn *turn)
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

/* A fault shows some time after its launch. Most come with the first frame, so that one is waited for. */
int user_kernel_collect(UserKernel *self, const Turn *turn)
{
    const int status =
        self->proven && !self->program.results.count ? 0 : user_module_check(&self->program.module, &turn->gpu->stream);
    self->proven = true;
    return status < 0 ? status : attach_results(self, turn);
}

void user_kernel_free(UserKernel *self, GpuStream *stream)
{
    user_module_free(&self->program.module, stream);
    gpu_buffer_free(stream, &self->state_buffer);
    gpu_buffer_free(stream, &self->results_buffer);
    settings_free(&self->settings);
    kernel_file_free(&self->file);
}
