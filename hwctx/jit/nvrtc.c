#include "nvrtc.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "embedded.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define OLDEST_MAJOR 11
#define MAX_HEADERS 16
#define MAX_ARCHITECTURES 128

typedef struct NvrtcProgram *Program;

/* Each returns 0 for success. All are there from CUDA 11.2 on. */
#define NVRTC_CALLS(X)                                                                       \
    X(nvrtcGetNumSupportedArchs, (int *count))                                               \
    X(nvrtcGetSupportedArchs, (int *architectures))                                          \
    X(nvrtcCreateProgram, (Program * program, const char *text, const char *name, int count, \
                           const char *const *headers, const char *const *names))            \
    X(nvrtcDestroyProgram, (Program * program))                                              \
    X(nvrtcCompileProgram, (Program program, int count, const char *const *options))         \
    X(nvrtcGetProgramLogSize, (Program program, size_t * size))                              \
    X(nvrtcGetProgramLog, (Program program, char *text))                                     \
    X(nvrtcVersion, (int *major, int *minor))                                                \
    X(nvrtcGetCUBINSize, (Program program, size_t * size))                                   \
    X(nvrtcGetCUBIN, (Program program, char *image))                                         \
    X(nvrtcGetPTXSize, (Program program, size_t * size))                                     \
    X(nvrtcGetPTX, (Program program, char *text))

#define NVRTC_FIELD(name, parameters) int(*name) parameters;
typedef struct Nvrtc {
    NVRTC_CALLS(NVRTC_FIELD)
    int architecture; /* the newest that it knows and the GPU runs */
    char known[NVRTC_KNOWN_SIZE];
} Nvrtc;

const char *nvrtc_chosen_path(void)
{
    const char *path = getenv("CUVF_NVRTC");
    return path && *path ? path : NULL;
}

static bool open_library(Nvrtc *nvrtc, const char *path, int capability)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    bool complete = library;
#define NVRTC_SYMBOL(name, parameters) complete = complete && (*(void **)&nvrtc->name = dlsym(library, #name));
    NVRTC_CALLS(NVRTC_SYMBOL)

    int count;
    int known[MAX_ARCHITECTURES];
    if (!complete || nvrtc->nvrtcGetNumSupportedArchs(&count) || count > MAX_ARCHITECTURES ||
        nvrtc->nvrtcGetSupportedArchs(known))
        return false;
    nvrtc->architecture = 0;
    *nvrtc->known = '\0';
    for (int i = 0; i < count; i++) {
        const size_t used = strlen(nvrtc->known);
        snprintf(nvrtc->known + used, sizeof(nvrtc->known) - used, "%ssm_%d", i ? ", " : "", known[i]);
        if (known[i] <= capability && known[i] > nvrtc->architecture)
            nvrtc->architecture = known[i];
    }
    return nvrtc->architecture;
}

static bool find_library(Nvrtc *nvrtc, int capability, int newest_major)
{
    static const char *const folders[] = {"", "/usr/local/cuda/lib64/", "/opt/cuda/lib64/"};
    const char *chosen = nvrtc_chosen_path();
    if (chosen)
        return open_library(nvrtc, chosen, capability);
    for (int major = newest_major; major >= OLDEST_MAJOR; major--) {
        for (size_t i = 0; i < COUNT(folders); i++) {
            char path[64];
            snprintf(path, sizeof(path), "%slibnvrtc.so.%d%s", folders[i], major, major == 11 ? ".2" : "");
            if (open_library(nvrtc, path, capability))
                return true;
        }
    }
    return false;
}

static void library_folder(const Nvrtc *nvrtc, char *folder, size_t size)
{
    Dl_info library;
    const char *path = dladdr(*(void *const *)&nvrtc->nvrtcCreateProgram, &library) ? library.dli_fname : "";
    const char *slash = strrchr(path, '/');
    snprintf(folder, size, "%.*s", slash ? (int)(slash - path) : 0, path);
}

/* NVRTC opens this by its bare name, which finds it outside the usual folders only if it is loaded already. */
static void load_builtins(const Nvrtc *nvrtc, const char *folder)
{
    int major;
    int minor;
    char path[PATH_MAX + 64];
    if (nvrtc->nvrtcVersion(&major, &minor))
        return;
    snprintf(path, sizeof(path), "%s/libnvrtc-builtins.so.%d.%d", folder, major, minor);
    dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
}

static bool create_program(const Nvrtc *nvrtc, const Source *source, Program *program)
{
    /* NVRTC has no C library, but what kernels want from these is built in or in our header. */
    static const char *const c_headers[] = {"math.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h"};
    const char *names[MAX_HEADERS];
    const char *texts[MAX_HEADERS];
    int count = 0;
    for (const EmbeddedFile *header = kernel_headers; header->name; header++, count++) {
        names[count] = header->name;
        texts[count] = header->text;
    }
    for (size_t i = 0; i < COUNT(c_headers); i++, count++) {
        names[count] = c_headers[i];
        texts[count] = "#include <cuvf_kernel.cuh>\n";
    }
    return !nvrtc->nvrtcCreateProgram(program, source->text, source->path, count, texts, names);
}

static bool fetch(Program program, int (*get_size)(Program, size_t *), int (*get)(Program, char *), char **data,
                  size_t *size)
{
    return !get_size(program, size) && (*data = calloc(*size + 1, 1)) && !get(program, *data);
}

NvrtcOutcome nvrtc_compile(const Source *source, int capability, int newest_major, NvrtcOutput *output)
{
    *output = (NvrtcOutput){0};
    Nvrtc nvrtc = {0};
    const bool found = find_library(&nvrtc, capability, newest_major);
    memcpy(output->known, nvrtc.known, sizeof(output->known));
    if (!found)
        return NVRTC_ABSENT;
    output->architecture = nvrtc.architecture;
    const bool native = nvrtc.architecture == capability;
    char folder[PATH_MAX];
    library_folder(&nvrtc, folder, sizeof(folder));
    load_builtins(&nvrtc, folder);
    char architecture[32], own_headers[PATH_MAX + 2], toolkit_headers[PATH_MAX + 16];
    snprintf(architecture, sizeof(architecture), "-arch=%s_%d", native ? "sm" : "compute", nvrtc.architecture);
    snprintf(own_headers, sizeof(own_headers), "-I%s", source->folder);
    /* Where a toolkit has cuda_fp16.h and the like. */
    snprintf(toolkit_headers, sizeof(toolkit_headers), "-I%s/../include", folder);
    const char *const options[] = {"-std=c++17", "-default-device", architecture, own_headers, toolkit_headers};

    Program program;
    if (!create_program(&nvrtc, source, &program))
        return NVRTC_FAILED;
    const bool compiled = !nvrtc.nvrtcCompileProgram(program, COUNT(options), options);
    bool fetched =
        fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog, &output->messages, &(size_t){0});
    if (fetched && compiled)
        fetched = fetch(program, native ? nvrtc.nvrtcGetCUBINSize : nvrtc.nvrtcGetPTXSize,
                        native ? nvrtc.nvrtcGetCUBIN : nvrtc.nvrtcGetPTX, &output->image, &output->image_size);
    if (fetched && compiled)
        fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, &output->ptx, &(size_t){0});
    nvrtc.nvrtcDestroyProgram(&program);
    return !fetched ? NVRTC_FAILED : compiled ? NVRTC_COMPILED : NVRTC_REFUSED;
}

void nvrtc_output_free(NvrtcOutput *output)
{
    free(output->messages);
    free(output->image);
    free(output->ptx);
    *output = (NvrtcOutput){0};
}
