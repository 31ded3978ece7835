/* The parts of Dolby Vision that only some FFmpeg versions know. */
#pragma once

#include <libavutil/dovi_meta.h>
#include <libavutil/pixfmt.h>

/* H.273's number for the matrix of profile 5. */
#define MATRIX_IPT_C2 15

/* The scene's highest PQ signal in 12 bits, or 0. FFmpeg passes it on from 7.1. */
static inline int dolby_scene_max_pq(const AVDOVIMetadata *metadata)
{
#ifdef AV_DOVI_MAX_EXT_BLOCKS
    const AVDOVIDmData *block = av_dovi_find_level(metadata, 1);
    return block ? block->l1.max_pq : 0;
#else
    (void)metadata;
    return 0;
#endif
}
