#include "user_module.h"

#include <libavutil/avstring.h>
#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/macros.h>
#include <libavutil/mem.h>

int gpu_target(GpuTarget *target, void *log)
{
    const int capability = gpu_device_capability(log);
    int version;
    const int status = capability < 0 ? capability : DRIVER_CALL(log, cuDriverGetVersion, &version);
    if (status < 0)
        return status;
    *target = (GpuTarget){capability, version / 1000, driver.emulated};
    return 0;
}

int gpu_heap_reserve(size_t size, void *log)
{
    size_t present, available, total;
    int status = DRIVER_CALL(log, cuCtxGetLimit, &present, LIMIT_HEAP_SIZE);
    if (status < 0 || present >= size || (status = DRIVER_CALL(log, cuMemGetInfo, &available, &total)) < 0)
        return status;
    status = size - present > available ? DRIVER_OUT_OF_MEMORY : driver.cuCtxSetLimit(LIMIT_HEAP_SIZE, size);
    if (status == DRIVER_INVALID_VALUE) {
        av_log(log, AV_LOG_ERROR,
               "The device heap cannot grow from %zu to %zu bytes, as is so once a kernel has used it. Give the "
               "largest heap= to the first kernel that runs.\n",
               present, size);
        return AVERROR(EINVAL);
    }
    /* The driver may settle for less without a word. */
    if (status == DRIVER_OK && (status = driver.cuCtxGetLimit(&present, LIMIT_HEAP_SIZE)) == DRIVER_OK &&
        present < size)
        status = DRIVER_OUT_OF_MEMORY;
    return driver_check(log, status, "Sizing the device heap");
}

int user_module_load(UserModule *module, GpuStream *stream, const void *image, const char *path)
{
    char errors[2048] = "";
    const int options[] = {JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE};
    void *values[] = {errors, (void *)(sizeof(errors) - 1)};
    CUmodule handle;
    const int status = driver.cuModuleLoadDataEx(&handle, image, FF_ARRAY_ELEMS(options), options, values);
    const char *reason;
    switch (status) {
    case DRIVER_OK:
        module->handle = handle;
        return 0;
    case DRIVER_NO_BINARY_FOR_GPU:
        reason = "it has no code for this GPU. Compile it with -arch=native, or give the .cu or a .ptx";
        break;
    case DRIVER_UNSUPPORTED_PTX_VERSION:
        reason = "its PTX is newer than the driver. Update the driver, or give the .cu or a .cubin";
        break;
    case DRIVER_INVALID_PTX:
    case DRIVER_INVALID_IMAGE:
    case DRIVER_INVALID_SOURCE:
        reason = "the driver does not take it for valid code for this GPU. Compile it again";
        break;
    default:
        return driver_check(stream->log, status, "Loading the kernel file");
    }
    av_log(stream->log, AV_LOG_ERROR, "Cannot load %s: %s.%s%s\n", path, reason, *errors ? "\n" : "", errors);
    return AVERROR_INVALIDDATA;
}

int user_module_list(const UserModule *module, GpuStream *stream, int (*found)(void *context, const char *name),
                     void *context)
{
    if (!driver.cuModuleEnumerateFunctions || !driver.cuModuleGetFunctionCount || !driver.cuFuncGetName)
        return 0;
    unsigned count;
    int status = DRIVER_CALL(stream->log, cuModuleGetFunctionCount, &count, module->handle);
    if (status < 0 || !count)
        return status < 0 ? status : 1;
    CUfunction *functions = av_calloc(count, sizeof(CUfunction));
    if (!functions)
        return AVERROR(ENOMEM);
    status = DRIVER_CALL(stream->log, cuModuleEnumerateFunctions, functions, count, module->handle);
    for (unsigned i = 0; status >= 0 && i < count; i++) {
        const char *name;
        if ((status = DRIVER_CALL(stream->log, cuFuncGetName, &name, functions[i])) >= 0)
            status = found(context, name);
    }
    av_free(functions);
    return status < 0 ? status : 1;
}

int user_module_choose(UserModule *module, GpuStream *stream, const char *name)
{
    if (av_strlcpy(module->name, name, sizeof(module->name)) >= sizeof(module->name))
        return 0;
    const int status = gpu_function_of(&module->function, module->handle, name);
    if (status == DRIVER_NOT_FOUND)
        return 0;
    return status == DRIVER_OK ? 1 : driver_check(stream->log, status, "Loading the kernel");
}

int user_module_parameter_size(const UserModule *module, GpuStream *stream, int *size)
{
    *size = driver.cuFuncGetParamInfo ? 0 : -1;
    int status = DRIVER_OK;
    for (size_t index = 0, offset, bytes; driver.cuFuncGetParamInfo && status == DRIVER_OK; index++) {
        if ((status = driver.cuFuncGetParamInfo(module->function.handle, index, &offset, &bytes)) == DRIVER_OK)
            *size = (int)(offset + bytes);
    }
    /* That is how the driver says that there are no more. */
    return status == DRIVER_INVALID_VALUE ? 0 : driver_check(stream->log, status, "cuFuncGetParamInfo");
}

int user_module_find(const UserModule *module, GpuStream *stream, const char *name, GpuBuffer *variable)
{
    CUdeviceptr address;
    size_t size;
    const int status = driver.cuModuleGetGlobal(&address, &size, module->handle, name);
    *variable = status == DRIVER_OK ? (GpuBuffer){address, size} : (GpuBuffer){0};
    return status == DRIVER_NOT_FOUND ? 0 : driver_check(stream->log, status, "Reading the kernel's declarations");
}

int user_module_read(const UserModule *module, GpuStream *stream, const char *name, void *to, size_t room)
{
    GpuBuffer variable;
    int status = user_module_find(module, stream, name, &variable);
    if (status >= 0 && variable.size && variable.size <= room) {
        const int copied = driver.cuMemcpyDtoHAsync(to, variable.address, variable.size, stream->handle);
        const int waited = driver.cuStreamSynchronize(stream->handle);
        status = driver_check(stream->log, copied ? copied : waited, "Reading the kernel's declarations");
    }
    return status < 0 ? status : (int)FFMIN(variable.size, INT32_MAX);
}

int user_module_launch(UserModule *module, GpuStream *stream, GpuGrid grid, const void *params)
{
    module->unchecked = true;
    return driver_check(stream->log,
                        driver.cuLaunchKernel(module->function.handle, grid.blocks_x, grid.blocks_y, 1, grid.threads_x,
                                              grid.threads_y, 1, 0, stream->handle, (void *[]){(void *)params}, NULL),
                        "Launching the kernel");
}

static void note_outcome(UserModule *module, GpuStream *stream, int status)
{
    if (driver_status_is_fault(status) && module->unchecked) {
        char action[USER_NAME_SIZE + 16];
        snprintf(action, sizeof(action), "Kernel %s", module->name);
        driver_check(stream->log, status, action);
        module->fault_reported = true;
    }
    module->unchecked = false;
}

int user_module_check(UserModule *module, GpuStream *stream)
{
    if (!module->unchecked)
        return module->fault_reported ? AVERROR_EXTERNAL : 0;
    const bool entered = gpu_device_enter_quietly(stream->device);
    const int status = gpu_event_outcome(stream->work_done);
    gpu_device_leave_quietly(entered);
    note_outcome(module, stream, status);
    return module->fault_reported ? AVERROR_EXTERNAL : driver_check(stream->log, status, "cuEventQuery");
}

void user_module_free(UserModule *module, GpuStream *stream)
{
    if (!module->handle)
        return;
    const bool entered = gpu_device_enter_quietly(stream->device);
    note_outcome(module, stream, driver.cuStreamSynchronize(stream->handle));
    driver.cuModuleUnload(module->handle);
    gpu_device_leave_quietly(entered);
    *module = (UserModule){0};
}
