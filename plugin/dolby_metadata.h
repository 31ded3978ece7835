/* The parts of Dolby Vision that only some FFmpeg versions know. */
#pragma once

#include <libavutil/avutil.h>
#include <libavutil/dovi_meta.h>
#include <libavutil/pixfmt.h>

/* H.273's number for the matrix of profile 5. */
#define MATRIX_IPT_C2 15

/* The scene's highest PQ signal in 12 bits, or 0. FFmpeg passes it on from 7.1. */
static inline int dolby_scene_max_pq(const AVDOVIMetadata *metadata)
{
#ifdef AV_DOVI_MAX_EXT_BLOCKS
    /* The metadata of 7.0 ends before these blocks, and its library has no function to find one. */
    const int count = avutil_version() >= AV_VERSION_INT(59, 12, 100) ? metadata->num_ext_blocks : 0;
    for (int i = 0; i < count; i++) {
        if (av_dovi_get_ext(metadata, i)->level == 1)
            return av_dovi_get_ext(metadata, i)->l1.max_pq;
    }
    return 0;
#else
    (void)metadata;
    return 0;
#endif
}
