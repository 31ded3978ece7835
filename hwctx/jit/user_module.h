/* A module that a user supplied. Unlike cuvf's own, it may be damaged, lack what is asked for, or fault.
 * Unless it says otherwise, each of these needs the context to be current. */
#pragma once

#include "hwctx/memory.h"
#include "kernels/lib/abi.h"

#define USER_NAME_SIZE 128

/* Starts zeroed. */
typedef struct UserModule {
    CUmodule handle;
    GpuFunction function;
    char name[USER_NAME_SIZE]; /* of the function */
    bool unchecked;            /* it has been launched since the last check */
    bool fault_reported;
} UserModule;

/* What code has to be compiled for. */
typedef struct GpuTarget {
    int capability; /* major * 10 + minor */
    int driver;     /* the major of its CUDA version */
    bool emulated;
} GpuTarget;

int gpu_target(GpuTarget *target, void *log);

/* Makes the context's heap for malloc() in kernels at least this large. Call it before loading the module. */
int gpu_heap_reserve(size_t size, void *log);

/* `path` is for messages. PTX ends with a zero byte. */
int user_module_load(UserModule *module, GpuStream *stream, const void *image, const char *path);

/* Calls `found` for each function. Returns 1, or 0 if the driver cannot list them, or an AVERROR. */
int user_module_list(const UserModule *module, GpuStream *stream, int (*found)(void *context, const char *name),
                     void *context);

/* Returns 1, or 0 if there is no such function, or an AVERROR. */
int user_module_choose(UserModule *module, GpuStream *stream, const char *name);

/* The bytes of parameters that the function takes, or -1 if the driver cannot tell. */
int user_module_parameter_size(const UserModule *module, GpuStream *stream, int *size);

/* Where a variable lies; it is left empty if there is none. The memory stays the module's. */
int user_module_find(const UserModule *module, GpuStream *stream, const char *name, GpuBuffer *variable);

/* Copies a variable, if it fits. Returns its size, which is 0 if there is none, or an AVERROR. */
int user_module_read(const UserModule *module, GpuStream *stream, const char *name, void *to, size_t room);

int user_module_launch(UserModule *module, GpuStream *stream, GpuGrid grid, const void *params);

/* After gpu_end(): waits for the work, and names the function, once, if it has faulted. These two enter the context
 * themselves. */
int user_module_check(UserModule *module, GpuStream *stream);

/* Checks first. Call it before the stream is closed. */
void user_module_free(UserModule *module, GpuStream *stream);
