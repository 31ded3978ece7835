#include "oklab.h"

#include <math.h>
#include <pthread.h>

#include "plugin/quirks.h"

#define ONE ((int64_t)OKLAB_ONE)
#define ENCODING_STEPS 511

static OklabTables tables;

ColourMetric choose_metric(const Filter *filter, bool use_alpha)
{
    if (use_alpha)
        return METRIC_RGBA;
    return !filter->as_stock || STOCK_PALETTES_USE_OKLAB ? METRIC_OKLAB : METRIC_RGB;
}

/* Halley's method from a cubic guess. Near black its rounding leaves it well off the true root, and stock's too. */
static int64_t cube_root(int64_t x)
{
    static const double guess[] = {-2.19893, 2.01593, 0.219407};
    if (x == 0 || x >= ONE)
        return FFMIN(x, ONE);
    int64_t root = ONE;
    for (int i = 0; i < 3; i++)
        root = root * x / ONE + OKLAB_FIXED(guess[i]);
    for (int i = 0; i < 2; i++) {
        const int64_t cube = root * root * root;
        const int64_t divisor = x + ROUNDED_DIV(2 * cube, ONE * ONE);
        root = ROUNDED_DIV(root * (2 * x + ROUNDED_DIV(cube, ONE * ONE)), divisor);
    }
    return root;
}

static void fill_tables(void)
{
    for (int code = 0; code < 256; code++) {
        const double signal = code / 255.0;
        tables.light[code] = lrint(ONE * (signal < 0.04045 ? signal / 12.92 : pow((signal + 0.055) / 1.055, 2.4)));
    }
    for (size_t i = 0; i < FF_ARRAY_ELEMS(tables.cube_root); i++)
        tables.cube_root[i] = cube_root((int64_t)i);
}

int upload_metric(GpuStream *stream, GpuBuffer *buffer, ColourMetric metric)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (metric != METRIC_OKLAB || buffer->address)
        return 0;
    pthread_once(&once, fill_tables);
    return gpu_buffer_write(stream, buffer, &tables, sizeof(tables));
}

static int64_t code_at_step(int64_t step)
{
    const double light = (double)step / ENCODING_STEPS;
    return lrint(255 * (light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

/* Stock interpolates between whole codes. */
static uint32_t code_of_light(int64_t light)
{
    const int64_t place = av_clip64(light, 0, ONE) * ENCODING_STEPS;
    const int64_t below = code_at_step(place / ONE);
    return below + ROUNDED_DIV(place % ONE * (code_at_step(place / ONE + 1) - below), ONE);
}

static uint32_t rgb_of_oklab(const int point[3])
{
    static const double to_roots[3][2] = {
        {0.3963377774, 0.2158037573}, {-0.1055613458, -0.0638541728}, {-0.0894841775, -1.2914855480}};
    static const double to_light[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                          {-1.2684380046, 2.6097574011, -0.3413193965},
                                          {-0.0041960863, -0.7034186147, 1.7076147010}};
    int64_t light[3] = {0};
    for (int cone = 0; cone < 3; cone++) {
        int64_t root = point[0];
        for (int i = 0; i < 2; i++)
            root += ROUNDED_DIV((int64_t)point[1 + i] * OKLAB_FIXED(to_roots[cone][i]), ONE);
        for (int i = 0; i < 3; i++)
            light[i] += root * root * root / (ONE * ONE) * OKLAB_FIXED(to_light[i][cone]);
    }
    uint32_t rgb = 0;
    for (int i = 0; i < 3; i++)
        rgb = rgb << 8 | code_of_light(ROUNDED_DIV(light[i], ONE));
    return rgb;
}

uint32_t colour_at(const int point[4], ColourMetric metric)
{
    const uint32_t alpha = metric == METRIC_RGBA ? point[3] : 0xFF;
    return alpha << 24 |
           (metric == METRIC_OKLAB ? rgb_of_oklab(point) : (uint32_t)(point[1] << 16 | point[0] << 8 | point[2]));
}
