/* What the Python package calls through ctypes beside cuvf.h, because it needs FFmpeg's structs or the driver. It is
 * private to the package, and cuvf/_native.py repeats it. An int is 0 or more, or else an AVERROR. */
#pragma once

#include <stdbool.h>

#include <libavcodec/avcodec.h>

#include "cuvf.h"
#include "hwctx/device.h"

/* start.c. Binds this part to the FFmpeg of a loaded PyAV module. Gives NULL, or the problem. */
CUVF_API const char *cuvf_python_start(const char *module, const char *folder);

/* rebind.c. Makes a loaded module call this part for libavfilter's graph functions. */
CUVF_API int cuvf_python_rebind(const char *module);

/* messages.c. The first error that cuvf logged on this thread since the last call, or "". */
CUVF_API const char *cuvf_python_take_message(void);
void log_and_keep(void *context, int level, const char *format, ...);

/* device.c. A device is a GPU's primary context and a stream. */
CUVF_API int cuvf_python_device_create(AVBufferRef **device, int ordinal);
CUVF_API CUstream cuvf_python_device_stream(const AVBufferRef *device);
CUVF_API int cuvf_python_device_wait(const AVBufferRef *device);
CUVF_API void cuvf_python_reference_free(AVBufferRef **reference);

/* memory.c. A block holds a tensor, and goes back to its store when the last reference does. */
typedef struct Store Store;
typedef struct Block Block;
CUVF_API int cuvf_python_store_create(Store **store, AVBufferRef *device);
CUVF_API void cuvf_python_store_free(Store **store); /* blocks that are in use stay valid */
CUVF_API int cuvf_python_block_create(Block **block, Store *store, size_t size);
CUVF_API void cuvf_python_block_free(Block **block);
CUVF_API void *cuvf_python_block_address(const Block *block);
CUVF_API int cuvf_python_block_mark_written(Block *block);                   /* by what the device's stream holds */
CUVF_API int cuvf_python_block_fence(const Block *block, CUstream consumer); /* which waits for that */
CUVF_API int cuvf_python_block_download(const Block *block, void *to, size_t size);
Block *block_share(Block *block);

/* dlpack.c. The deleters are in C, as consumers call them on any thread and while Python shuts down. */
typedef struct DlTensor {
    void *data;
    int32_t device_type, device_id;
    int32_t dimensions;
    uint8_t type_code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} DlTensor;
/* Gives a DLManagedTensor, or a DLManagedTensorVersioned, that shares the block. The tensor has four dimensions. */
CUVF_API void *cuvf_python_export(Block *block, const DlTensor *tensor, bool versioned);
CUVF_API void cuvf_python_capsule_destroy(void *capsule);
/* Takes PyCapsule_IsValid and PyCapsule_GetPointer, so that no Python is needed to build this. */
CUVF_API void cuvf_python_capsule_calls(int (*is_valid)(void *, const char *), void *(*pointer)(void *, const char *));

/* graph.c. A chain of filters for frames like the first. */
typedef struct Graph Graph;
typedef struct Timing {
    AVRational time_base, rate;
} Timing;
enum { GRAPH_TOOK_FRAME, GRAPH_NEEDS_REBUILD };
enum { GRAPH_GAVE_FRAME, GRAPH_WANTS_FRAME, GRAPH_ENDED };
/* `timing` is the input's, and becomes the output's. */
CUVF_API int cuvf_python_graph_create(Graph **graph, AVBufferRef *device, const char *filters, const AVFrame *first,
                                      Timing *timing);
CUVF_API int cuvf_python_graph_push(Graph *graph, const AVFrame *frame); /* NULL ends the stream */
CUVF_API int cuvf_python_graph_pull(Graph *graph, AVFrame *frame);
CUVF_API void cuvf_python_graph_free(Graph **graph);

/* codecs.c */
typedef struct FrameFacts {
    int width, height; /* visible */
    AVRational aspect;
    bool is_cuda, is_hdr, has_matrix;
} FrameFacts;
CUVF_API void cuvf_python_frame_facts(const AVFrame *frame, FrameFacts *facts);
CUVF_API void cuvf_python_frame_set_aspect(AVFrame *frame, int numerator, int denominator);
/* Sets up a new decoder like another, for NVDEC. Gives whether its codec can use that. */
CUVF_API int cuvf_python_decoder_prepare(AVCodecContext *decoder, const AVCodecContext *like, AVBufferRef *device);
/* Ends a decoder's input, and gives whether a frame was left. PyAV would hide an error among the last frames. */
CUVF_API int cuvf_python_decoder_drain(AVCodecContext *decoder, AVFrame *frame);
/* A pool in the format, or in one that loses nothing of it where CUDA frames cannot hold it. */
CUVF_API int cuvf_python_pool_create(AVBufferRef **pool, AVBufferRef *device, const char *format, int width,
                                     int height);
/* What the readers of a file will know of its matrix and range. */
typedef enum Coding {
    CODING_TAGGED,   /* both */
    CODING_LIMITED,  /* the matrix */
    CODING_UNTAGGED, /* neither, so they go by the size */
    CODING_BT601,
    CODING_JPEG,
} Coding;
/* Gives a blank frame memory and tags, for the colours of `like`, or for BT.709 if that is NULL. */
CUVF_API int cuvf_python_frame_prepare(AVFrame *frame, AVBufferRef *pool, const AVFrame *like, const FrameFacts *shape,
                                       Coding coding);
CUVF_API int cuvf_python_encoder_prepare(AVCodecContext *encoder, const AVFrame *first);
