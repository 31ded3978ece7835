/* Which CUDA format a picture is kept in, and what becomes of its tags and chroma there. */
#pragma once

#include "video/resampler.h"
#include "video/video.h"

/* The CUDA format that keeps all of a software format: one that NVENC takes, where there is one. */
enum AVPixelFormat stored_format(enum AVPixelFormat format);

/* The one that twins use. It has the same samples and no more, in planes if kernels need that. Only cuvf's filters can
 * read every such format. */
enum AVPixelFormat held_format(enum AVPixelFormat format);

/* What pal8 is taken for, or else `format` itself. */
enum AVPixelFormat expanded_format(enum AVPixelFormat format);

/* Whether CUDA frames of this format are worked on as they are. FFmpeg 9.1 has others, which are repacked as uploads
 * are. */
bool is_kept_on_gpu(enum AVPixelFormat format);

/* A software video as it is once imported. */
Video stored_video(const Video *video, enum AVPixelFormat stored);

/* Where chroma has to grow, this keeps the original samples among the new ones, for a download to pick out again. */
ResampleKernel widening_kernel(const Video *video);
