/* A filter's output link, and the pool that its frames come from. */
#pragma once

#include "turn.h"

/* `in` at another size. The size decides what untagged video means, so this tags it where that would change. A twin
 * leaves it untagged, as stock does. */
Video resized_video(const GpuFilter *gpu, const Video *in, int width, int height);

/* In configure: makes the pool and describes it in `output`. If `similar` is the lead input and its pool fits, that is
 * shared, which lets its frames be passed on untouched. It may be NULL. */
int output_configure(GpuFilter *gpu, const Video *video, const LinkInfo *similar, LinkInfo *output);

/* The same while running, where `similar` is a pool. It does nothing unless the size or format has changed. */
int output_update(GpuFilter *gpu, const Video *video, AVBufferRef *similar);

/* The same for a software output, which has no pool. A stock filter that follows reads the size from its link. */
int output_follow_size(GpuFilter *gpu, const Video *video);

/* A frame from `pool`, with the timestamps and side data of `like` and the size and tags of `video`. */
int frame_like(GpuFilter *gpu, AVBufferRef *pool, const AVFrame *like, const Video *video, AVFrame **frame);

/* Gives `frame`, whose size is set, those properties. Side data that another size makes untrue is left out. */
int frame_describe(const GpuFilter *gpu, AVFrame *frame, const AVFrame *like, const Video *video);

/* The same for a frame that stands in for its own copy. It also gets the size of `video`. */
void frame_redescribe(const GpuFilter *gpu, AVFrame *frame, const Video *video);
