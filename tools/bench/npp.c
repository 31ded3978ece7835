#include "npp.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

#include <libavutil/lfg.h>
#include <libavutil/mem.h>

#include "hwctx/memory.h"
#include "stopwatch.h"

#define CALLS 64
#define ROUNDS 4
#define MARGIN_ROWS 64 /* some functions read around the picture */
#define OUTPUT_ROWS_PER_ROW 12

enum { ATTRIBUTE_BLOCK_THREADS = 1, ATTRIBUTE_BLOCK_SHARED_BYTES = 8, ATTRIBUTE_MULTIPROCESSOR_THREADS = 39 };

typedef struct NppRig {
    GpuStream stream;
    GpuBuffer inputs, outputs, workspace;
    size_t input_bytes, output_bytes; /* of one slot */
    Stopwatch watch;
    NppJob job;
} NppRig;

void *npp_function(const char *library, const char *name)
{
    static const char *const folders[] = {"", "/usr/local/cuda/lib64/"};
    static const char *const versions[] = {"", ".13", ".12", ".11"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(folders); i++) {
        for (size_t j = 0; j < FF_ARRAY_ELEMS(versions); j++) {
            char path[128];
            snprintf(path, sizeof(path), "%slib%s.so%s", folders[i], library, versions[j]);
            void *handle = dlopen(path, RTLD_NOW);
            if (handle)
                return dlsym(handle, name);
        }
    }
    return NULL;
}

static int attribute(CUdevice device, int which)
{
    int value = 0;
    driver.cuDeviceGetAttribute(&value, which, device);
    return value;
}

static NppContext context_for(const GpuStream *stream)
{
    CUdevice device = 0;
    driver.cuCtxGetDevice(&device);
    return (NppContext){.stream = stream->handle,
                        .device = device,
                        .multiprocessors = attribute(device, ATTRIBUTE_MULTIPROCESSORS),
                        .threads_per_multiprocessor = attribute(device, ATTRIBUTE_MULTIPROCESSOR_THREADS),
                        .threads_per_block = attribute(device, ATTRIBUTE_BLOCK_THREADS),
                        .shared_bytes_per_block = attribute(device, ATTRIBUTE_BLOCK_SHARED_BYTES),
                        .major = attribute(device, ATTRIBUTE_MAJOR),
                        .minor = attribute(device, ATTRIBUTE_MINOR),
                        .stream_flags = 1}; /* non-blocking */
}

static int make_buffers(NppRig *rig)
{
    const NppJob *job = &rig->job;
    rig->input_bytes = (size_t)job->pitch * (job->size.height * 3 / 2 + 2 * MARGIN_ROWS);
    rig->output_bytes = (size_t)job->pitch * job->size.height * OUTPUT_ROWS_PER_ROW;
    uint32_t *noise = av_malloc(rig->input_bytes);
    AVLFG random;
    av_lfg_init(&random, 1);
    for (size_t i = 0; noise && i < rig->input_bytes / sizeof(*noise); i++)
        noise[i] = av_lfg_get(&random);

    int status = noise ? gpu_buffer_reserve(&rig->stream, &rig->inputs, ROTATION * rig->input_bytes) : AVERROR(ENOMEM);
    for (int i = 0; status >= 0 && i < ROTATION; i++)
        status = DRIVER_CALL(NULL, cuMemcpyHtoDAsync, rig->inputs.address + i * rig->input_bytes, noise,
                             rig->input_bytes, rig->stream.handle);
    av_free(noise);
    if (status < 0 || (status = gpu_buffer_reserve(&rig->stream, &rig->outputs, ROTATION * rig->output_bytes)) < 0)
        return status;
    return gpu_buffer_reserve(&rig->stream, &rig->workspace, NPP_WORKSPACE_BYTES);
}

static double time_round(NppRig *rig, const char *name, NppCall *call)
{
    NppJob *job = &rig->job;
    job->workspace = rig->workspace.address;
    if (stopwatch_start(&rig->watch, rig->stream.handle) < 0)
        return NAN;
    for (int n = 0; n < CALLS; n++) {
        for (int i = 0; i < 2; i++)
            job->inputs[i] = rig->inputs.address + (n + i * ROTATION / 2) % ROTATION * rig->input_bytes +
                             (size_t)MARGIN_ROWS * job->pitch;
        job->output = rig->outputs.address + n % ROTATION * rig->output_bytes;
        const int status = call(job);
        if (status < 0) {
            fprintf(stderr, "%s failed with status %d.\n", name, status);
            return NAN;
        }
    }
    return stopwatch_stop(&rig->watch, rig->stream.handle) / CALLS;
}

double time_npp(const Setup *setup, const char *library, const char *name, NppCall *call)
{
    NppRig rig = {.job = {.function = npp_function(library, name),
                          .size = {setup->width, setup->height},
                          .pitch = FFALIGN(setup->width, 512)}};
    if (!rig.job.function) {
        fprintf(stderr, "No NPP with %s was found, so that peer is left out.\n", name);
        return NAN;
    }
    AVBufferRef *device;
    double best = NAN;
    if (gpu_device_default(&device, 0, NULL) >= 0 && gpu_stream_open(&rig.stream, device, 0, NULL) >= 0 &&
        make_buffers(&rig) >= 0 && stopwatch_open(&rig.watch) >= 0) {
        rig.job.context = context_for(&rig.stream);
        best = time_round(&rig, name, call);
        for (int round = 1; round < ROUNDS && !isnan(best); round++)
            best = fmin(best, time_round(&rig, name, call));
    }
    stopwatch_close(&rig.watch);
    gpu_buffer_free(&rig.stream, &rig.inputs);
    gpu_buffer_free(&rig.stream, &rig.outputs);
    gpu_buffer_free(&rig.stream, &rig.workspace);
    gpu_stream_close(&rig.stream);
    return best;
}
