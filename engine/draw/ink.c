#include "ink.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>

#include "plugin/frames.h"
#include "video/layout.h"
#include "video/matrix.h"

/* Stock's weights are whole multiples of the inverse. */
#define STOCK_WEIGHT_STEPS 1024

int ink_update(Ink *ink, const uint8_t rgba[4], const Video *video, void *log)
{
    if (!memcmp(&ink->video, video, sizeof(*video)) && !memcmp(ink->rgba, rgba, sizeof(ink->rgba)))
        return 0;
    const int status = paint_of(rgba, video, &ink->paint, log);
    ink->video = status < 0 ? (Video){0} : *video;
    memcpy(ink->rgba, rgba, sizeof(ink->rgba));
    return status;
}

void colour_for_frame(const uint8_t rgba[4], const AVFrame *frame, uint8_t colour[4])
{
    memcpy(colour, rgba, 4);
    for (int i = 0; i < ALPHA && frame_is_premultiplied(frame); i++)
        colour[i] = ROUNDED_DIV(rgba[i] * rgba[ALPHA], UINT8_MAX);
}

void stock_yuv_of(const uint8_t rgb[3], enum AVColorRange range, int yuv[3])
{
    Matrix matrix;
    matrix_from_rgb(AVCOL_SPC_SMPTE170M, &matrix);
    const bool is_full = range == AVCOL_RANGE_JPEG;
    for (int i = 0; i < 3; i++) {
        const double swing = is_full ? 1 : (i ? 224 : 219) / 255.0;
        double code = 0;
        for (int k = 0; k < 3; k++)
            code += round(matrix.at[i][k] * swing * STOCK_WEIGHT_STEPS) / STOCK_WEIGHT_STEPS * rgb[k];
        /* Half a code goes down in chroma, and up in luma. */
        yuv[i] = i ? 128 + (int)ceil(code - 0.5) : (is_full ? 0 : 16) + (int)floor(code + 0.5);
    }
}
