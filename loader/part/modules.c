/* Opens the libraries of a module on its first use. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

#include "imports.h"
#include "plugin/linkage.h"
#include "start.h"

typedef struct ModuleLibrary {
    const char *file;
    const char *marker;      /* a function that tells where the process has it, under any name */
    const char *prefixes[3]; /* of the imports that it serves */
    bool tried;
    char problem[512];
} ModuleLibrary;

/* FreeType comes by way of HarfBuzz, which is handed its faces. */
static ModuleLibrary harfbuzz = {"libharfbuzz.so.0", "hb_shape", {"hb_", "FT_"}};
static ModuleLibrary fribidi = {"libfribidi.so.0", "fribidi_log2vis", {"fribidi_"}};
static ModuleLibrary fontconfig = {"libfontconfig.so.1", "FcFontMatch", {"Fc"}};
static ModuleLibrary libass = {"libass.so.9", "ass_library_init", {"ass_"}};
static ModuleLibrary jansson = {"libjansson.so.4", "json_loads", {"json_"}};
static ModuleLibrary protobuf_c = {"libprotobuf-c.so.1", "protobuf_c_message_unpack", {"protobuf_c_"}};

static ModuleLibrary *const modules[MODULE_COUNT][4] = {
    [MODULE_DRAWTEXT] = {&harfbuzz, &fribidi, &fontconfig},
    [MODULE_SUBTITLES] = {&libass, &fontconfig},
    [MODULE_MODELS] = {&jansson},
    [MODULE_ONNX] = {&protobuf_c},
};

static void *find_in_library(const void *library, const char *name)
{
    return dlsym((void *)library, name);
}

static bool bind_to(ModuleLibrary *library, void *handle)
{
    const char *missing = NULL;
    for (const char *const *prefix = library->prefixes; *prefix && !missing; prefix++)
        missing = imports_bind(*prefix, find_in_library, handle);
    snprintf(library->problem, sizeof(library->problem), missing ? "%s lacks %s(). Update it." : "%.0s", library->file,
             missing);
    return !missing;
}

static void *copy_in_process(const ModuleLibrary *library)
{
    Dl_info info;
    const void *marker = stock_function(library->marker);
    return dlopen(marker && dladdr(marker, &info) ? info.dli_fname : library->file, RTLD_NOW | RTLD_NOLOAD);
}

/* A second copy's calls could land in the first, so one that the process has is the only choice, unless it is private
 * and cut down, as PyAV's HarfBuzz is. The system's gets security updates, and so goes before the package's. */
static void open_library(ModuleLibrary *library)
{
    void *handle = copy_in_process(library);
    if (handle && (bind_to(library, handle) || dlsym(RTLD_DEFAULT, library->marker)))
        return;
    library->problem[0] = 0; /* a private copy is not the user's to update */
    if ((handle = dlopen(library->file, RTLD_NOW)) && bind_to(library, handle))
        return;
    if (handle)
        dlclose(handle);
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/libraries/%s", part_host->folder, library->file);
    if ((handle = dlopen(path, RTLD_NOW)))
        bind_to(library, handle);
    else if (!library->problem[0])
        snprintf(library->problem, sizeof(library->problem), "Install %s, or the whole cuvf package: %s.",
                 library->file, dlerror());
}

const char *module_problem(Module module)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *problem = NULL;
    pthread_mutex_lock(&lock);
    for (ModuleLibrary *const *library = modules[module]; *library && !problem; library++) {
        if (!(*library)->tried)
            open_library(*library);
        (*library)->tried = true;
        problem = (*library)->problem[0] ? (*library)->problem : NULL;
    }
    pthread_mutex_unlock(&lock);
    return problem;
}
