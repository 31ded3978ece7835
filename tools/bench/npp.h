/* Times NVIDIA's NPP as a peer. It is loaded at run time, so the benchmark builds and runs without it. */
#pragma once

#include "bench.h"
#include "kernels/lib/abi.h"

#define NPP_BORDER_REPLICATE 2
#define NPP_WORKSPACE_BYTES (64 << 20)

enum { NPP_LINEAR = 2, NPP_CUBIC = 4, NPP_LANCZOS = 16 };

/* NPP's own types, which its functions take by value. */
typedef struct NppSize {
    int width, height;
} NppSize;

typedef struct NppPoint {
    int x, y;
} NppPoint;

typedef struct NppRect {
    int x, y, width, height;
} NppRect;

typedef struct NppContext {
    void *stream;
    int device, multiprocessors, threads_per_multiprocessor, threads_per_block;
    size_t shared_bytes_per_block;
    int major, minor;
    unsigned stream_flags;
    int reserved;
} NppContext;

/* One frame's work. The inputs are noise, and `pitch` bytes apart from row to row: nv12, with chroma after `height`
 * rows, which is also one plane of 3/2 the height. */
typedef struct NppJob {
    void *function;
    NppContext context;
    NppSize size;
    int pitch;
    DeviceAddress inputs[2];
    DeviceAddress output;    /* room for 12 bytes a pixel */
    DeviceAddress workspace; /* NPP_WORKSPACE_BYTES, the same for every frame */
} NppJob;

/* Few of NPP's functions take interleaved chroma, so the others get the frame as one plane, which is no more work. */
static inline NppSize as_one_plane(const NppJob *job)
{
    return (NppSize){job->size.width, job->size.height * 3 / 2};
}

/* Queues the job, and returns NPP's status: negative for an error. */
typedef int NppCall(const NppJob *job);

/* A function of a library such as "nppif", or NULL. */
void *npp_function(const char *library, const char *name);

/* For Case.time_peer: microseconds a frame, or NaN with a note on why. */
double time_npp(const Setup *setup, const char *library, const char *name, NppCall *call);
