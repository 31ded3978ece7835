/* NVRTC, which is loaded only when something has to be compiled, and then stays. */
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/macros.h>

#include "compiler.h"
#include "embedded.h"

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
} Nvrtc;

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
    for (int i = 0; i < count; i++) {
        if (known[i] <= capability)
            nvrtc->architecture = FFMAX(nvrtc->architecture, known[i]);
    }
    return nvrtc->architecture;
}

/* A driver loads what any NVRTC up to its own major version makes. */
static bool find_library(Nvrtc *nvrtc, GpuTarget target)
{
    static const char *const folders[] = {"", "/usr/local/cuda/lib64/", "/opt/cuda/lib64/"};
    const char *chosen = getenv("CUVF_NVRTC");
    if (chosen && *chosen)
        return open_library(nvrtc, chosen, target.capability);
    for (int major = target.driver; major >= OLDEST_MAJOR; major--) {
        for (size_t i = 0; i < FF_ARRAY_ELEMS(folders); i++) {
            char path[64];
            snprintf(path, sizeof(path), "%slibnvrtc.so.%d%s", folders[i], major, major == 11 ? ".2" : "");
            if (open_library(nvrtc, path, target.capability))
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

static int create_program(const Nvrtc *nvrtc, const Source *source, Program *program)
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
    for (size_t i = 0; i < FF_ARRAY_ELEMS(c_headers); i++, count++) {
        names[count] = c_headers[i];
        texts[count] = "#include <cuvf_kernel.cuh>\n";
    }
    return nvrtc->nvrtcCreateProgram(program, source->text, source->path, count, texts, names) ? AVERROR(ENOMEM) : 0;
}

static int fetch(Program program, int (*get_size)(Program, size_t *), int (*get)(Program, char *), Bytes *bytes)
{
    size_t size;
    const int status = get_size(program, &size) ? AVERROR_EXTERNAL : bytes_allocate(bytes, size);
    return status >= 0 && get(program, bytes->data) ? AVERROR_EXTERNAL : status;
}

int compile_with_nvrtc(const Source *source, GpuTarget target, Bytes *image, void *log)
{
    Nvrtc nvrtc;
    if (!find_library(&nvrtc, target)) {
        av_log(log, AV_LOG_ERROR,
               "Compiling %s needs NVRTC (libnvrtc.so) for sm_%d, from CUDA 11.2 to %d. Install it or name it in "
               "CUVF_NVRTC, or give a .ptx, .cubin or .fatbin from nvcc.\n",
               source->path, target.capability, target.driver);
        return AVERROR(ENOSYS);
    }
    const bool native = nvrtc.architecture == target.capability;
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
    int status = create_program(&nvrtc, source, &program);
    if (status < 0)
        return status;
    const bool compiled = !nvrtc.nvrtcCompileProgram(program, FF_ARRAY_ELEMS(options), options);
    Bytes messages = {0};
    if ((status = fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog, &messages)) >= 0 &&
        (status = compiler_report(source, compiled, messages.data, log)) >= 0)
        status = native ? fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, image)
                        : fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, image);
    bytes_free(&messages);
    nvrtc.nvrtcDestroyProgram(&program);
    return status;
}
