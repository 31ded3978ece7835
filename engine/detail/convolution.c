#include "convolution.h"

#include <float.h>

#include <libavutil/common.h>

DECLARE_GPU_KERNEL(convolution);
DECLARE_GPU_KERNEL(convolution_3x3);
DECLARE_GPU_KERNEL(convolution_wide);

/* From the centre; 0 outside the matrix. */
static int weight_at(const Convolution *convolution, int x, int y)
{
    const int right = convolution->width / 2;
    const int bottom = convolution->height / 2;
    return abs(x) > right || abs(y) > bottom ? 0 : convolution->weights[(y + bottom) * convolution->width + x + right];
}

/* `unit` is what a level with a weight of 1 adds to the kernel's sum. */
static ConvolutionScale scale_of(const Convolution *convolution, double unit)
{
    return (ConvolutionScale){(float)(convolution->gain / unit / CONVOLUTION_UNIT),
                              (convolution->bias + 0.5F) / CONVOLUTION_UNIT};
}

static void plan_3x3(const Convolution *convolution, Treatment *treatment)
{
    Convolution3x3Settings settings = {scale_of(convolution, 1), convolution->repeats_edge};
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++)
            settings.rows[y] |= (uint8_t)weight_at(convolution, x - 1, y - 1) << 8 * x;
    }
    detail_add_step(treatment, &GPU_KERNEL(convolution_3x3), CONVOLUTION_3X3_TILE_SAMPLES, CONVOLUTION_3X3_TILE_ROWS)
        ->settings.convolution_3x3 = settings;
}

static int plan_strokes(DetailPlan *plan, const DetailPlane *plane, const Convolution *convolution, bool is_wide,
                        Treatment *treatment)
{
    const double unit = (1 << plane->layout->shift) * (is_wide ? 1 : CONVOLUTION_WEIGHT_SCALE * 0x1p-149);
    ConvolutionSettings settings = {scale_of(convolution, unit), convolution->repeats_edge,
                                    convolution->width / 2 * plane->channels, convolution->height / 2,
                                    .stroke_rows = FFMIN(convolution->height, CONVOLUTION_STROKE_ROWS)};
    ConvolutionStroke strokes[CONVOLUTION_MAX_WEIGHTS];
    for (int x = 0; x < convolution->width; x++) {
        for (int top = 0; top < convolution->height; top += settings.stroke_rows) {
            ConvolutionStroke stroke = {top * CONVOLUTION_PITCH(settings.stroke_rows) + x * plane->channels};
            bool has_weight = false;
            for (int i = 0; i < settings.stroke_rows; i++) {
                const int weight = weight_at(convolution, x - convolution->width / 2, top + i - settings.reach_down);
                has_weight |= weight != 0;
                if (is_wide)
                    stroke.weights[i].whole = weight;
                else
                    stroke.weights[i].scaled = (float)weight * CONVOLUTION_WEIGHT_SCALE;
            }
            strokes[settings.stroke_count] = stroke;
            settings.stroke_count += has_weight;
        }
    }
    settings.strokes = detail_plan_add_table(plan, strokes, FFMAX(settings.stroke_count, 1) * (int)sizeof(*strokes));
    detail_add_step(treatment, is_wide ? &GPU_KERNEL(convolution_wide) : &GPU_KERNEL(convolution), STRIP_TILE_SAMPLES,
                    STRIP_TILE_ROWS)
        ->settings.convolution = settings;
    return FFMIN(settings.strokes, 0);
}

int plan_convolution(DetailPlan *plan, const DetailPlane *plane, const Convolution *convolution, Treatment *treatment)
{
    int64_t total = 0;
    bool are_bytes = true;
    for (int i = 0; i < convolution->width * convolution->height; i++) {
        total += llabs(convolution->weights[i]);
        are_bytes &= convolution->weights[i] == av_clip_int8(convolution->weights[i]);
    }
    if (total == weight_at(convolution, 0, 0) && (float)total * convolution->gain == 1 && convolution->bias == 0)
        return 0;
    if (FFMAX(convolution->width, convolution->height) > 3 || !are_bytes || plane->layout->bytes > 1 ||
        plane->channels > 2)
        return plan_strokes(plan, plane, convolution, total > 1 << (FLT_MANT_DIG - plane->layout->depth), treatment);
    plan_3x3(convolution, treatment);
    return 0;
}
