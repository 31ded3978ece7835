#include "paint.h"

#include <math.h>

#include <libavutil/common.h>

#include "colour_light.h"
#include "image.h"
#include "video/transfer.h"

enum AVColorPrimaries graphics_primaries(const Video *video)
{
    Matrix ignored;
    if (!matrix_to_xyz(video->primaries, &ignored))
        return transfer_is_hdr(video->transfer) ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
    const bool is_sd = video->primaries == AVCOL_PRI_BT470BG || video->primaries == AVCOL_PRI_SMPTE170M ||
                       video->primaries == AVCOL_PRI_SMPTE240M || video->primaries == AVCOL_PRI_BT470M;
    return is_sd ? AVCOL_PRI_BT709 : video->primaries;
}

static double signal_of_light(enum AVColorTransferCharacteristic transfer, double light)
{
    if (transfer_is_hdr(transfer))
        return hdr_from_light(transfer, av_clipd(light, 0, 1));
    /* Every curve rises, so bisection inverts it. */
    double signal = 0;
    for (int bit = 1; bit <= 40; bit++) {
        if (transfer_to_light(transfer, signal + ldexp(1, -bit)) < light)
            signal += ldexp(1, -bit);
    }
    return signal;
}

static void convert_signal(const Video *video, double rgb[3])
{
    const Matrix primaries = matrix_between_primaries(AVCOL_PRI_BT709, graphics_primaries(video), ADAPT_BRADFORD);
    Matrix to_xyz;
    matrix_to_xyz(AVCOL_PRI_BT709, &to_xyz);
    const bool hdr = transfer_is_hdr(video->transfer);
    double light[3];
    for (int i = 0; i < 3; i++)
        light[i] = transfer_to_light(hdr ? AVCOL_TRC_BT709 : video->transfer, rgb[i]);

    double gain = video->transfer == AVCOL_TRC_SMPTE2084 ? REFERENCE_WHITE_NITS / PQ_PEAK_NITS : 1;
    double xyz[3];
    matrix_apply(&to_xyz, light, xyz);
    const double luminance = xyz[1];
    if (video->transfer == AVCOL_TRC_ARIB_STD_B67 && luminance > 0)
        gain = pow(luminance * REFERENCE_WHITE_NITS / HLG_PEAK_NITS, 1 / HLG_SYSTEM_GAMMA) / luminance;
    matrix_apply(&primaries, light, rgb);
    for (int i = 0; i < 3; i++)
        rgb[i] = signal_of_light(video->transfer, gain * rgb[i]);
}

int paint_of(const uint8_t rgba[4], const Video *video, Paint *paint, void *log)
{
    const Image image = image_of(&(GpuPicture){.format = video->format}, video, 0, 0);
    Matrix to_yuv;
    const int status = matrix_between(AVCOL_SPC_RGB, image.matrix, &to_yuv, log);
    if (status < 0)
        return status;
    double rgb[3] = {rgba[0] / 255.0, rgba[1] / 255.0, rgba[2] / 255.0};
    if (transfer_is_hdr(video->transfer) || graphics_primaries(video) != AVCOL_PRI_BT709)
        convert_signal(video, rgb);

    matrix_apply(&to_yuv, rgb, paint->values);
    paint->values[ALPHA] = rgba[ALPHA] / 255.0;
    const Layout *layout = &image.layout;
    for (int i = 0; i < 4; i++) {
        const double stored = image.components[i].zero + paint->values[i] * image.components[i].scale;
        paint->samples[i] = av_clip_uintp2((int)lrint(ldexp(stored, -layout->shift)), layout->depth) << layout->shift;
    }
    return 0;
}

void paint_round_as_stock(Paint *paint, const Video *video, const AVPixFmtDescriptor *stock)
{
    Layout layout;
    layout_of(video->format, &layout);
    /* A fused pass may write another depth than stock's. With fewer bits, stock's error is lost in its dither. */
    const int added_bits = layout.depth - stock->comp[0].depth;
    if (added_bits < 0)
        return;
    for (int i = 0; i < ALPHA; i++) {
        const bool is_chroma = i && video_matrix(video) != AVCOL_SPC_RGB;
        const double value = paint->values[i];
        const double share = video_is_full_range(video) ? value + 0.5 * is_chroma
                             : is_chroma                ? (128 + 224 * value) / 255
                                                        : (16 + 219 * value) / 255;
        const int highest = (1 << (stock->comp[0].depth + stock->comp[0].shift)) - 1;
        const int code = av_clip((int)(share * highest + 0.5), 0, highest) >> stock->comp[0].shift;
        const int stretch = video_is_full_range(video) && !is_chroma ? code << added_bits >> stock->comp[0].depth : 0;
        paint->samples[i] = (code << added_bits | stretch) << layout.shift;
    }
}
