#include "modules.h"

#include <pthread.h>
#include <stdio.h>

#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/mem.h>

typedef struct Module {
    struct Module *next;
    const GpuKernel *kernel;
    CUmodule handle;
    GpuFunction function;
} Module;

struct GpuModules {
    GpuModules *next;
    CUcontext context;
    int users;
    pthread_mutex_t lock;
    Module *loaded;
};

static pthread_mutex_t contexts_lock = PTHREAD_MUTEX_INITIALIZER;
static GpuModules *contexts;

GpuModules *gpu_modules_acquire(CUcontext context)
{
    pthread_mutex_lock(&contexts_lock);
    GpuModules *modules = contexts;
    while (modules && modules->context != context)
        modules = modules->next;
    if (!modules && (modules = av_mallocz(sizeof(*modules)))) {
        pthread_mutex_init(&modules->lock, NULL);
        modules->context = context;
        modules->next = contexts;
        contexts = modules;
    }
    if (modules)
        modules->users++;
    pthread_mutex_unlock(&contexts_lock);
    return modules;
}

void gpu_modules_release(GpuModules **released)
{
    GpuModules *modules = *released;
    if (!modules)
        return;
    *released = NULL;

    pthread_mutex_lock(&contexts_lock);
    const int users = --modules->users;
    GpuModules **place = &contexts;
    while (*place != modules)
        place = &(*place)->next;
    if (!users)
        *place = modules->next;
    pthread_mutex_unlock(&contexts_lock);
    if (users)
        return;

    while (modules->loaded) {
        Module *module = modules->loaded;
        modules->loaded = module->next;
        driver.cuModuleUnload(module->handle);
        av_free(module);
    }
    pthread_mutex_destroy(&modules->lock);
    av_free(modules);
}

/* Cubins are refused by other GPUs and by drivers older than their compiler; the PTX serves those. */
int gpu_module_load(CUmodule *module, const GpuKernel *kernel, bool *precompiled)
{
    *precompiled = kernel->cubins && driver.cuModuleLoadData(module, kernel->cubins) == DRIVER_OK;
    return *precompiled ? DRIVER_OK : driver.cuModuleLoadData(module, kernel->ptx);
}

int gpu_function_of(GpuFunction *function, CUmodule module, const char *name)
{
    int status = driver.cuModuleGetFunction(&function->handle, module, name);
    if (status == DRIVER_OK)
        status = driver.cuFuncGetAttribute(&function->max_threads, FUNCTION_MAX_THREADS, function->handle);
    if (status == DRIVER_OK)
        status = driver.cuFuncGetAttribute(&function->registers, FUNCTION_REGISTERS, function->handle);
    return status;
}

static int load(Module *module, void *log)
{
    const GpuKernel *kernel = module->kernel;

    if (!kernel->ptx) {
        av_log(log, AV_LOG_ERROR, "This build lacks the kernel %s. Build cuvf without -Dkernels.\n", kernel->name);
        return AVERROR(ENOSYS);
    }
    bool precompiled;
    int status = gpu_module_load(&module->handle, kernel, &precompiled);
    if (status == DRIVER_OK && (status = gpu_function_of(&module->function, module->handle, kernel->name)) != DRIVER_OK)
        driver.cuModuleUnload(module->handle);
    if (status == DRIVER_OK)
        av_log(log, AV_LOG_VERBOSE, "Loaded kernel %s from %s.\n", kernel->name, precompiled ? "a cubin" : "PTX");

    char action[96];
    snprintf(action, sizeof(action), "Loading kernel %s", kernel->name);
    return driver_check(log, status, action);
}

static int add(GpuModules *modules, const GpuKernel *kernel, void *log)
{
    Module *module = av_mallocz(sizeof(*module));
    if (!module)
        return AVERROR(ENOMEM);
    module->kernel = kernel;
    const int status = load(module, log);
    if (status < 0) {
        av_free(module);
        return status;
    }
    module->next = modules->loaded;
    modules->loaded = module;
    return 0;
}

int gpu_modules_find(GpuModules *modules, const GpuKernel *kernel, GpuFunction *function, void *log)
{
    pthread_mutex_lock(&modules->lock);
    const Module *module = modules->loaded;
    while (module && module->kernel != kernel)
        module = module->next;
    const int status = module ? 0 : add(modules, kernel, log);
    if (status >= 0)
        *function = (module ? module : modules->loaded)->function;
    pthread_mutex_unlock(&modules->lock);
    return status;
}
