#include "program.h"

#include <string.h>

#include <libavutil/avstring.h>

#define ENTRY_PREFIX "cuvf_entry_"
#define WARP 32
#define DEFAULT_BLOCK_ROWS 4

typedef struct Loader {
    Program *program;
    const Filter *filter;
    GpuStream *stream;
    KernelFile *file;
} Loader;

typedef struct EntryList {
    const Loader *loader;
    char text[2048];
    int count;
} EntryList;

static int read_variable(const Loader *loader, const char *name, const char *suffix, void *to, size_t room)
{
    char symbol[2 * USER_NAME_SIZE];
    snprintf(symbol, sizeof(symbol), "%s%s", name, suffix);
    return user_module_read(&loader->program->module, loader->stream, symbol, to, room);
}

/* Only what the header's macros declared counts. */
static int add_entry(void *context, const char *name)
{
    EntryList *list = context;
    const size_t length = strlen(name);
    for (const char *other = list->text; *other; other += strspn(other, ", ")) {
        const size_t other_length = strcspn(other, ",");
        if (other_length == length && !strncmp(other, name, length))
            return 0;
        other += other_length;
    }
    const int size = read_variable(list->loader, ENTRY_PREFIX, name, NULL, 0);
    if (size > 0)
        av_strlcatf(list->text, sizeof(list->text), "%s%s", list->count++ ? ", " : "", name);
    return FFMIN(size, 0);
}

/* For drivers that cannot list functions. The names of variables are there to be read, unless it is compressed. */
static int search_image(const Loader *loader, EntryList *list)
{
    const Bytes *image = kernel_file_image(loader->file);
    const char *end = image->data + image->size;
    for (const char *at = image->data; (at = memmem(at, end - at, ENTRY_PREFIX, strlen(ENTRY_PREFIX)));) {
        at += strlen(ENTRY_PREFIX);
        char name[USER_NAME_SIZE];
        snprintf(name, sizeof(name), "%.*s", (int)FFMIN(strcspn(at, " \t\n[]=;,()"), sizeof(name) - 1), at);
        const int status = add_entry(list, name);
        if (status < 0)
            return status;
    }
    return 0;
}

static int choose_entry(const Loader *loader, const char *entry)
{
    UserModule *module = &loader->program->module;
    const char *path = loader->file->path;
    int status = entry ? user_module_choose(module, loader->stream, entry) : 0;
    EntryList list = {.loader = loader};
    if (status == 0 && (status = user_module_list(module, loader->stream, add_entry, &list)) >= 0)
        status = status ? 0 : search_image(loader, &list);
    if (status == 0 && !entry && list.count == 1)
        status = user_module_choose(module, loader->stream, list.text);
    if (status)
        return FFMIN(status, 0);

    if (!list.count)
        return FILTER_ERROR(loader->filter,
                            "Found no entry in %s: begin one with CUVF_PIXEL_RGB, CUVF_PIXEL_YUV or CUVF_KERNEL, and "
                            "name it with entry=.",
                            path);
    if (entry)
        return FILTER_ERROR(loader->filter, "%s has no entry '%s'. It has %s.", path, entry, list.text);
    return FILTER_ERROR(loader->filter, "Choose one of the entries of %s with entry=. It has %s.", path, list.text);
}

static int read_fields(const Loader *loader, const char *macro, const char *symbol, int room, Fields *fields)
{
    char declarations[FIELDS_MAX_COUNT * 128] = "";
    int size = read_variable(loader, symbol, "_text", declarations, sizeof(declarations) - 1);
    if (size <= 0)
        return size;
    if (size >= (int)sizeof(declarations))
        return FILTER_ERROR(loader->filter, "%s may be at most %zu characters long.", macro, sizeof(declarations) - 2);
    const int status = fields_parse(fields, loader->filter, macro, declarations, room);
    if (status < 0 || (size = read_variable(loader, symbol, "", fields->values, sizeof(fields->values))) < 0)
        return FFMIN(status, size);
    if (size != fields->size)
        return FILTER_ERROR(loader->filter, "%s takes %d bytes where its types need %d: do not change its packing.",
                            macro, size, fields->size);
    return 0;
}

static int check_entry(const Loader *loader)
{
    Program *program = loader->program;
    const char *name = program->module.name;
    CuvfEntry entry = {0};
    const int found = read_variable(loader, ENTRY_PREFIX, name, &entry, sizeof(entry));
    int taken;
    const int status = found < 0 ? found : user_module_parameter_size(&program->module, loader->stream, &taken);
    if (status < 0)
        return status;
    if (found && (entry.abi != CUVF_KERNEL_ABI || entry.level < CUVF_LEVEL_RAW || entry.level > CUVF_LEVEL_YUV))
        return FILTER_ERROR(loader->filter, "%s was built with another version of cuvf_kernel.cuh: compile it again.",
                            loader->file->path);

    const int passed = (int)offsetof(Arguments, params) + FFALIGN(FFMAX(program->params.size, 1), 8);
    taken = taken < 0 && found ? entry.arguments_size : taken;
    if (taken >= 0 && taken != passed)
        return FILTER_ERROR(loader->filter,
                            "Kernel %s takes %d bytes of parameters, not the %d that it would get. Begin it with a "
                            "macro of cuvf_kernel.cuh, after any CUVF_PARAMS.",
                            name, taken, passed);
    if (!found)
        return FILTER_ERROR(loader->filter, "Kernel %s must begin with CUVF_PIXEL_RGB, CUVF_PIXEL_YUV or CUVF_KERNEL.",
                            name);
    program->level = entry.level;
    program->tiles = CUVF_TILES_SEMI_PLANAR_420;
    const int size = read_variable(loader, "cuvf_tiles_", name, &program->tiles, sizeof(program->tiles));
    return FFMIN(size, 0);
}

static int read_declarations(const Loader *loader)
{
    Program *program = loader->program;
    int status = read_fields(loader, "CUVF_PARAMS", "cuvf_params", PARAMS_MAX_BYTES, &program->params);
    if (status < 0 ||
        (status = read_fields(loader, "CUVF_RESULTS", "cuvf_results", FIELDS_MAX_BYTES, &program->results)) < 0)
        return status;
    status = read_variable(loader, "cuvf_needs_", "inputs", &program->needed_inputs, sizeof(int));
    return status < 0 ? status : user_module_find(&program->module, loader->stream, "cuvf_history", &program->history);
}

static int load_module(const Loader *loader, GpuTarget target, const char *addition)
{
    UserModule *module = &loader->program->module;
    user_module_free(module, loader->stream);
    const int status = kernel_file_compile(loader->file, loader->filter, target, addition);
    return status < 0
               ? status
               : user_module_load(module, loader->stream, kernel_file_image(loader->file)->data, loader->file->path);
}

/* The size of the state is an FFmpeg expression, which no compiler reads. So its sizeof() terms are found in the loaded
 * module, and source is compiled once more with a line that exports their values. */
static int read_needed_state(const Loader *loader, GpuTarget target)
{
    char *needed = loader->program->needed_state;
    int status = read_variable(loader, "cuvf_needs_", "state", needed, NEEDS_TEXT_SIZE - 1);
    if (status >= NEEDS_TEXT_SIZE)
        return FILTER_ERROR(loader->filter, "The size in CUVF_NEEDS is too long.");
    char terms[SIZES_TEXT_SIZE];
    if (status < 0 || !sizes_list(needed, terms))
        return FFMIN(status, 0);

    char line[SIZES_LINE_SIZE];
    char exported[SIZES_TEXT_SIZE] = "";
    snprintf(line, sizeof(line), SIZES_LINE, terms);
    status = read_variable(loader, "cuvf_sizes", "_text", exported, sizeof(exported) - 1);
    if (!status && loader->file->kind == FILE_SOURCE)
        status = load_module(loader, target, line);
    else if (status >= 0 && !sizes_match(terms, exported))
        return FILTER_ERROR(loader->filter, "For the sizeof in CUVF_NEEDS, compile %s with the line %s.",
                            loader->file->path, line);
    uint64_t sizes[SIZES_MAX_COUNT] = {0};
    if (status < 0 || (status = read_variable(loader, "cuvf_sizes", "", sizes, sizeof(sizes))) < 0)
        return status;
    return sizes_fill_in(needed, sizes) ? 0 : FILTER_ERROR(loader->filter, "The size in CUVF_NEEDS is too long.");
}

int program_load(Program *program, const Filter *filter, GpuStream *stream, KernelFile *file, const char *entry,
                 size_t heap_size)
{
    const Loader loader = {program, filter, stream, file};
    GpuTarget target;
    int status = gpu_device_enter(stream->device, filter->log);
    if (status < 0)
        return status;
    if ((status = gpu_target(&target, filter->log)) >= 0 &&
        (!heap_size || (status = gpu_heap_reserve(heap_size, filter->log)) >= 0) &&
        (status = load_module(&loader, target, "")) >= 0 && (status = read_needed_state(&loader, target)) >= 0 &&
        (status = choose_entry(&loader, entry)) >= 0 && (status = read_declarations(&loader)) >= 0)
        status = check_entry(&loader);
    return gpu_device_leave(status, filter->log);
}

int program_fit_block(const Program *program, const Filter *filter, int *width, int *height)
{
    const GpuFunction *function = &program->module.function;
    const int limit = function->max_threads;
    const int64_t threads = (int64_t)*width * *height;
    if (threads > limit)
        return FILTER_ERROR(filter,
                            "Kernel %s uses %d registers a thread and cannot run %" PRId64 " threads in a block. The "
                            "largest that would work has %d, such as block=%dx%d.",
                            program->module.name, function->registers, threads, limit, WARP, limit / WARP);
    if (!threads) {
        *width = FFMIN(WARP, limit);
        *height = FFMIN(DEFAULT_BLOCK_ROWS, limit / *width);
    }
    av_log(filter->log, AV_LOG_VERBOSE, "Kernel %s uses %d registers a thread and runs in blocks of %dx%d.\n",
           program->module.name, function->registers, *width, *height);
    return 0;
}
