/* What every filter needs around its GPU work: a device, a stream, inputs on that device, and output frames. */
#pragma once

#include "importer.h"
#include "plugin/filter.h"

#define ANY_GPU (-1)

/* The head of a filter's state. */
typedef struct GpuFilter {
    Filter filter;
    int priority;
    GpuStream stream;
    Importer *importers; /* one for each input */
    AVBufferRef *pool;
    LinkInfo link; /* the output, as last set */
    bool in_place;
    PassRunner copier;
} GpuFilter;

/* Offers CUDA frames and every software format that can be imported. */
void offer_any_video(FormatOffer *offer);

/* A FilterOps.offer for a filter that leaves matrix and range alone. */
int gpu_filter_offer(Filter *filter, FormatOffer *inputs, FormatOffer *output);

/* In configure: checks the inputs and opens the stream. The device is that of the first CUDA input, else the user's,
 * else cuvf's own; with an `ordinal`, the first of those that is on that GPU. */
int gpu_filter_open(GpuFilter *gpu, const LinkInfo *inputs, int ordinal);

/* After gpu_filter_open(): what an input's frames will be once imported. Links know only some of the tags. */
Video input_video(const LinkInfo *input);

/* The pool that they will come from; borrowed. */
int gpu_filter_input_pool(GpuFilter *gpu, int index, const LinkInfo *input, AVBufferRef **pool);

/* In configure: makes the output pool and describes it in `output`. If `similar` is a pool of ours that fits, it is
 * shared, which lets frames from it be passed on untouched. */
int gpu_filter_configure_output(GpuFilter *gpu, const Video *video, AVBufferRef *similar, LinkInfo *output);

/* The same while running; it does nothing unless the size or format has changed. */
int gpu_filter_update_output(GpuFilter *gpu, const Video *video, AVBufferRef *similar);

/* Checks a frame and makes it a CUDA frame on the filter's device. It is freed on failure. */
int gpu_filter_import(GpuFilter *gpu, int input, AVFrame **frame);

/* A frame from the output pool, with the timestamps and side data of `like` and the size and tags of `video`. */
int gpu_filter_new_frame(GpuFilter *gpu, const AVFrame *like, const Video *video, AVFrame **frame);

/* In configure, for a filter that passes its first input on, with or without drawing on it. The output is like that
 * input, and shares its pool if frames can be had from it. */
int gpu_filter_configure_in_place(GpuFilter *gpu, const LinkInfo *input, LinkInfo *output);

/* For such a filter, these make an imported frame fit to send, and the second also fit to draw on. It stays itself
 * where it can, and otherwise becomes a copy without crop fields. Call them before gpu_begin(). The frame is freed on
 * failure. */
int gpu_filter_forward(GpuFilter *gpu, AVFrame **frame);
int gpu_filter_make_writable(GpuFilter *gpu, AVFrame **frame);

/* A FilterOps.uninit. Free whatever belongs to the stream first. */
void gpu_filter_uninit(Filter *filter);
