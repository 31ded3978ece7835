/* Modules and launches. PTX is read only for its version and its entry's name; the code run is the host build.
 * A user's kernels come as a shared library instead. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emulator.h"

#define EMULATED_REGISTERS 64
#define BLOCK_REGISTERS 65536
#define MAX_VARIABLES 64

/* A function's handle is its module's, since cuvf runs one kernel of each: the last that was found. */
typedef struct Module {
    Object object;
    char entry[128];
    Library library;
    Allocation *variables[MAX_VARIABLES];
} Module;

static char last_kernel[128];

bool was_launched_last(const char *kernel)
{
    return !strcmp(kernel, last_kernel);
}

/* The newest PTX, as major * 10 + minor, that a driver compiles. From CUDA 11 on it is the driver's version less 4.0.
 */
static long newest_ptx(void)
{
    return (settings.driver / 1000 - 4) * 10 + settings.driver % 1000 / 10;
}

static int load_library(CUmodule *handle, const void *image)
{
    Library library;
    const int status = library_open(&library, image);
    if (status)
        return status;
    Module *module = object_create(MODULE, sizeof(*module), current_context());
    module->library = library;
    *handle = (CUmodule)module;
    return DRIVER_OK;
}

static int load(CUmodule *handle, const char *image)
{
    if (library_is_image(image))
        return load_library(handle, image);
    static const char fat_binary[] = {0x50, (char)0xED, 0x55, (char)0xBA};
    if (!strncmp(image, fat_binary, sizeof(fat_binary)) || !strncmp(image, "\177ELF", 4))
        return DRIVER_NO_BINARY_FOR_GPU;
    const char *version = strstr(image, ".version ");
    const char *entry = strstr(image, ".entry ");
    if (!version || !entry)
        return DRIVER_INVALID_PTX;
    char *dot;
    const long major = strtol(version + strlen(".version "), &dot, 10);
    if (major * 10 + strtol(dot + (*dot == '.'), NULL, 10) > newest_ptx())
        return DRIVER_UNSUPPORTED_PTX_VERSION;

    Module *module = object_create(MODULE, sizeof(*module), current_context());
    entry += strlen(".entry ");
    snprintf(module->entry, sizeof(module->entry), "%.*s", (int)strcspn(entry, "( \n"), entry);
    *handle = (CUmodule)module;
    return DRIVER_OK;
}

static int unload(CUmodule handle)
{
    Module *module = object_find(MODULE, handle);
    if (!module)
        return DRIVER_INVALID_HANDLE;
    Library library = module->library;
    for (int i = 0; i < MAX_VARIABLES && module->variables[i]; i++)
        object_destroy(&module->variables[i]->object);
    object_destroy(&module->object);
    library_close(&library);
    return DRIVER_OK;
}

static const EmulatedKernel *host_build(const Module *module, const char *name)
{
    char symbol[sizeof(module->entry) + 16];
    snprintf(symbol, sizeof(symbol), "cuvf_emulated_%s", name);
    return dlsym(module->library.handle ? module->library.handle : RTLD_DEFAULT, symbol);
}

static int get_function(CUfunction *function, CUmodule handle, const char *name)
{
    Module *module = object_find(MODULE, handle);
    if (!module)
        return DRIVER_INVALID_HANDLE;
    if (module->library.handle && host_build(module, name))
        snprintf(module->entry, sizeof(module->entry), "%s", name);
    if (!module->library.handle && !host_build(module, module->entry))
        return complain(DRIVER_NOT_SUPPORTED, "%s is not one of cuvf's kernels; stock CUDA filters need a GPU", name);
    *function = (CUfunction)module;
    return !*name || strcmp(name, module->entry) != 0 ? DRIVER_NOT_FOUND : DRIVER_OK;
}

static int get_variable(CUdeviceptr *address, size_t *size, CUmodule handle, const char *name)
{
    Module *module = object_find(MODULE, handle);
    if (!module)
        return DRIVER_INVALID_HANDLE;
    uint8_t *data = library_variable(&module->library, name, size);
    *address = (CUdeviceptr)data;
    for (int i = 0; data && i < MAX_VARIABLES; i++) {
        if (!module->variables[i])
            module->variables[i] = allocation_create(DEVICE_MEMORY, module->object.context, data, *size, true);
        if (module->variables[i]->data == data)
            return DRIVER_OK;
    }
    return DRIVER_NOT_FOUND;
}

static int registers(const Module *module)
{
    return module->library.handle && settings.registers ? (int)settings.registers : EMULATED_REGISTERS;
}

static int max_threads(const Module *module)
{
    const int declared = host_build(module, module->entry)->max_threads;
    const int fitting = BLOCK_REGISTERS / registers(module) / 32 * 32;
    return declared < fitting ? declared : fitting;
}

static int get_attribute(int *value, int attribute, CUfunction function)
{
    const Module *module = object_find(MODULE, function);
    if (!module)
        return DRIVER_INVALID_HANDLE;
    *value = attribute == FUNCTION_MAX_THREADS ? max_threads(module) : registers(module);
    return attribute == FUNCTION_MAX_THREADS || attribute == FUNCTION_REGISTERS ? DRIVER_OK : DRIVER_NOT_SUPPORTED;
}

static int get_parameter(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    const Module *module = object_find(MODULE, function);
    if (!module)
        return DRIVER_INVALID_HANDLE;
    *offset = 0;
    *size = host_build(module, module->entry)->params_size;
    return index ? DRIVER_INVALID_VALUE : DRIVER_OK;
}

static int launch(CUfunction function, const unsigned grid[3], const unsigned block[3], CUstream handle,
                  void **arguments)
{
    Stream *stream;
    const Module *module = object_find(MODULE, function);
    const int status = module ? stream_resolve(handle, &stream) : DRIVER_INVALID_HANDLE;
    if (status)
        return status;
    if (module->object.context != current_context())
        return complain(DRIVER_INVALID_HANDLE, "%s was loaded in another context", module->entry);
    if (!grid[0] || !grid[1] || grid[0] > INT32_MAX || grid[1] > 65535 || !grid[2] || grid[2] > 65535 || !block[0] ||
        !block[1])
        return complain(DRIVER_INVALID_VALUE, "%s has an empty or oversized grid", module->entry);
    if (block[2] != 1 || !arguments)
        return complain(DRIVER_NOT_SUPPORTED, "only flat blocks and one parameter struct are emulated");
    const EmulatedKernel *kernel = host_build(module, module->entry);
    if ((uint64_t)block[0] * block[1] > (uint64_t)max_threads(module))
        return DRIVER_LAUNCH_OUT_OF_RESOURCES;

    Launch *queued = must_allocate(sizeof(*queued) + kernel->params_size);
    *queued =
        (Launch){current_context(), kernel, "", (int)grid[0], (int)grid[1], (int)grid[2], (int)block[0], (int)block[1]};
    queued->unchecked = module->library.handle;
    memcpy(queued->name, module->entry, sizeof(queued->name));
    memcpy(queued->params, arguments[0], kernel->params_size);
    memcpy(last_kernel, module->entry, sizeof(last_kernel));
    stream_enqueue(stream, run_grid, queued);
    return DRIVER_OK;
}

int cuModuleLoadData(CUmodule *module, const void *image)
{
    RETURN_CALL(NEEDS_CONTEXT, load(module, image));
}

int cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, const int *options, void **values)
{
    (void)count, (void)options, (void)values;
    RETURN_CALL(NEEDS_CONTEXT, load(module, image));
}

int cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name)
{
    RETURN_CALL(NEEDS_CONTEXT, get_variable(address, bytes, module, name));
}

int cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    RETURN_CALL(NEEDS_CONTEXT, get_parameter(function, index, offset, size));
}

int cuModuleUnload(CUmodule module)
{
    RETURN_CALL(FREES, unload(module));
}

int cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    RETURN_CALL(NEEDS_CONTEXT, get_function(function, module, name));
}

int cuFuncGetAttribute(int *value, int attribute, CUfunction function)
{
    RETURN_CALL(NEEDS_CONTEXT, get_attribute(value, attribute, function));
}

int cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments,
                   void **extra)
{
    const unsigned grid[] = {grid_x, grid_y, grid_z};
    const unsigned block[] = {block_x, block_y, block_z};
    RETURN_CALL(NEEDS_CONTEXT, shared_bytes || extra
                                   ? complain(DRIVER_NOT_SUPPORTED, "dynamic shared memory and extras are not emulated")
                                   : launch(function, grid, block, stream, arguments));
}
