/* Made-up Dolby Vision metadata, for the tests and the benchmark. */
#pragma once

#include <libavutil/dovi_meta.h>
#include <libavutil/frame.h>

#define DOLBY_SAMPLE_PEAK_CODE 3079 /* 1000 nits */

/* Tags a frame as profile 5 and attaches metadata with that profile's matrices, three parabolas for luma and MMR for
 * chroma. Each `scene` has curves of its own. Returns the frame's copy, or NULL when out of memory. */
AVDOVIMetadata *attach_dolby_sample(AVFrame *frame, int scene);
