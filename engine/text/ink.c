#include "ink.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>

#include "engine/pass/image.h"
#include "engine/pass/paint.h"
#include "video/transfer.h"

static Image image_like(const Video *video)
{
    return image_of(&(GpuPicture){.format = video->format}, video, 0, 0);
}

int ink_codes(const uint8_t rgba[4], const InkCoding *coding, float codes[3], void *log)
{
    const Video *video = &coding->video;
    Paint paint;
    const int status = paint_of(rgba, video, &paint, log);
    const Image image = image_like(video);
    for (int c = 0; status >= 0 && c < 3; c++) {
        if (coding->is_limited && video_is_full_range(video))
            paint.values[c] =
                (c && image.matrix != AVCOL_SPC_RGB ? 224 * paint.values[c] : 16 + 219 * paint.values[c]) / 255;
        const double stored = image.components[c].zero + paint.values[c] * image.components[c].scale;
        codes[c] = (float)av_clipd(ldexp(stored, -image.layout.shift), 0, (1 << image.layout.depth) - 1);
    }
    return status;
}

/* Its R'G'B' values are the video's signal. */
static Video as_rgb(const Video *video)
{
    return (Video){
        AV_PIX_FMT_RGB0, 1, 1, .matrix = AVCOL_SPC_RGB, .primaries = video->primaries, .transfer = video->transfer};
}

/* The highest signal of any colour. In HDR it is far below 1, and planes reach only to it, to keep their steps fine. */
static int find_peak(const Video *video, double *peak, void *log)
{
    static const uint8_t brightest[][4] = {{255, 255, 255}, {255, 0, 0}, {0, 255, 0}, {0, 0, 255}};
    const Video signal = as_rgb(video);
    int status = 0;
    *peak = 0;
    for (size_t i = 0; status >= 0 && i < FF_ARRAY_ELEMS(brightest); i++) {
        Paint paint;
        if ((status = paint_of(brightest[i], &signal, &paint, log)) >= 0)
            *peak = FFMAX(*peak, FFMAX3(paint.values[0], paint.values[1], paint.values[2]));
    }
    return status;
}

int light_codes(int plane, const Video *video, float codes[3], void *log)
{
    const Image image = image_like(video);
    Matrix to_yuv;
    double rgb[3] = {0}, values[3];
    int status = find_peak(video, &rgb[plane - PLANE_RED], log);
    if (status < 0 || (status = matrix_between(AVCOL_SPC_RGB, image.matrix, &to_yuv, log)) < 0)
        return status;
    matrix_apply(&to_yuv, rgb, values);
    for (int c = 0; c < 3; c++)
        codes[c] = (float)ldexp(values[c] * image.components[c].scale, -image.layout.shift);
    return 0;
}

int convert_picture(uint8_t *planes, size_t plane_size, const Video *video, void *log)
{
    if (!transfer_is_hdr(video->transfer) && graphics_primaries(video) == AVCOL_PRI_BT709)
        return 0;
    const Video signal = as_rgb(video);
    double peak;
    int status = find_peak(video, &peak, log);
    /* A conversion is slow, and neighbours are mostly alike. Both start as black. */
    uint8_t converted[4] = {0};
    Paint paint = {0};
    for (size_t i = 0; status >= 0 && i < plane_size; i++) {
        const int alpha = planes[i];
        uint8_t *colours = planes + PLANE_RED * plane_size + i, straight[4] = {0};
        if (!alpha)
            continue;
        for (int c = 0; c < 3; c++)
            straight[c] = ROUNDED_DIV(colours[c * plane_size] * UINT8_MAX, alpha);
        if (memcmp(straight, converted, sizeof(converted)) != 0)
            status = paint_of(straight, &signal, &paint, log);
        memcpy(converted, straight, sizeof(converted));
        for (int c = 0; c < 3; c++)
            colours[c * plane_size] = (uint8_t)lrint(alpha * fmin(paint.values[c] / peak, 1));
    }
    return status;
}
