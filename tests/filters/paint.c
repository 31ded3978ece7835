#include "engine/pass/paint.h"

#include "tests/support/check.h"

TEST(colours_have_the_codes_of_the_standards)
{
    static const struct {
        uint8_t rgba[4];
        enum AVPixelFormat format;
        enum AVColorSpace matrix;
        enum AVColorRange range;
        enum AVColorTransferCharacteristic transfer;
        int shift;
        int codes[4];
    } cases[] = {
        {{255, 0, 0, 255}, AV_PIX_FMT_NV12, AVCOL_SPC_BT709, .codes = {63, 102, 240, 255}},
        {{255, 0, 0, 128}, AV_PIX_FMT_NV12, AVCOL_SPC_UNSPECIFIED, .codes = {81, 90, 240, 128}},
        {{255, 0, 0, 255}, AV_PIX_FMT_NV12, AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG, .codes = {76, 85, 255, 255}},
        {{1, 2, 3, 4}, AV_PIX_FMT_BGRA, .codes = {1, 2, 3, 4}},
        {{0, 0, 0, 0}, AV_PIX_FMT_P010, AVCOL_SPC_BT2020_NCL, 0, AVCOL_TRC_SMPTE2084, 6, {64, 512, 512, 0}},
        {{0, 0, 0, 0}, AV_PIX_FMT_P010, AVCOL_SPC_BT2020_NCL, 0, AVCOL_TRC_ARIB_STD_B67, 6, {64, 512, 512, 0}},
        {{255, 255, 255}, AV_PIX_FMT_P010, AVCOL_SPC_BT2020_NCL, 0, AVCOL_TRC_SMPTE2084, 6, {573, 512, 512}},
        {{255, 255, 255}, AV_PIX_FMT_P010, AVCOL_SPC_BT2020_NCL, 0, AVCOL_TRC_ARIB_STD_B67, 6, {721, 512, 512}},
    };
    EACH(c, cases) {
        trying("case %d", (int)(c - cases));
        const Video video = {c->format, 64, 64, {1, 1}, c->matrix, c->range, AVCOL_PRI_UNSPECIFIED, c->transfer, 0};
        Paint paint;
        CHECK_OK(paint_of(c->rgba, &video, &paint, NULL));
        for (int i = 0; i < 4; i++)
            CHECK_EQUAL(paint.samples[i], c->codes[i] << c->shift);
    }
}

/* The first column of BT.2087's matrix, under a gamma of 2.4. */
TEST(red_is_converted_to_wide_primaries)
{
    const Video video = {.format = AV_PIX_FMT_RGBA, .primaries = AVCOL_PRI_BT2020, .transfer = AVCOL_TRC_BT2020_10};
    const double light[] = {0.6274, 0.0691, 0.0164};
    Paint paint;
    CHECK_OK(paint_of((const uint8_t[]){255, 0, 0, 255}, &video, &paint, NULL));
    for (int i = 0; i < 3; i++)
        CHECK_NEAR(pow(paint.values[i], 2.4), light[i], 1e-4);
}
