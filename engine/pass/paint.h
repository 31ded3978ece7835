/* A colour option, as one video has to code it. */
#pragma once

#include <libavutil/pixdesc.h>

#include "video/video.h"

/* Components are in an Image's order: Y, U, V, or R, G, B where video_matrix() says RGB; then straight alpha. */
typedef struct Paint {
    double values[4]; /* from 0 to 1, and chroma from -0.5 to 0.5; a Component's zero and scale make them samples */
    int samples[4];   /* as stored: rounded to the format's depth, and shifted */
} Paint;

/* `rgba` is what an AV_OPT_TYPE_COLOR option holds. The colour looks as it would on BT.709 video. */
int paint_of(const uint8_t rgba[4], const Video *video, Paint *paint, void *log);

/* Stock filters work out an 8-bit colour and stretch it over the codes, so that deep neutral chroma is a little high.
 How they round depends on where their own format has the bits. */
void paint_round_as_stock(Paint *paint, const Video *video, const AVPixFmtDescriptor *stock);

/* The primaries that graphics are converted to. Untagged HDR is BT.2020. Those of SD count as BT.709, as they do for
 * stock filters. */
enum AVColorPrimaries graphics_primaries(const Video *video);
