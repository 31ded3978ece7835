/* Resampling, straight from the kernels' definitions. */
#include <libavutil/avstring.h>

#include "planes.h"

static double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

/* Mitchell and Netravali's family. */
static double cubic(double x, double b, double c)
{
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * pow(x, 3) + (-18 + 12 * b + 6 * c) * x * x + 6 - 2 * b) / 6;
    return x < 2 ? ((-b - 6 * c) * pow(x, 3) + (6 * b + 30 * c) * x * x - (12 * b + 48 * c) * x + 8 * b + 24 * c) / 6
                 : 0;
}

/* Solves for the natural spline through so many samples, one of which is 1, and reads it between the middle two. */
static double spline(double x, int count)
{
    const int middle = count / 2 - 1;
    if (x >= middle + 1)
        return 0;
    double values[8] = {0};
    double bends[8] = {0};
    values[middle - (int)x] = 1;
    for (int sweep = 0; sweep < 40; sweep++) {
        for (int i = 1; i < count - 1; i++)
            bends[i] = (6 * (values[i - 1] - 2 * values[i] + values[i + 1]) - bends[i - 1] - bends[i + 1]) / 4;
    }
    const double t = x - floor(x);
    return values[middle] * (1 - t) +
           (bends[middle] * (pow(1 - t, 3) - (1 - t)) + bends[middle + 1] * (pow(t, 3) - t)) / 6;
}

/* The last three stand for kernels with parameters. */
static double rare_weight(const char *kernel, double offset, double step)
{
    const double x = fabs(offset) / fmax(step, 1);
    if (!strcmp(kernel, "spline16"))
        return spline(x, 4);
    if (!strcmp(kernel, "spline64"))
        return spline(x, 8);
    if (!strcmp(kernel, "sinc"))
        return 2 * fabs(offset) < 1 + ceil(20 * fmax(step, 1) - 1e-7) - 1e-7 ? sinc(x) : 0;
    if (!strcmp(kernel, "gauss"))
        return pow(2, -3 * x * x);
    if (!strcmp(kernel, "cosine"))
        return x < 1 ? pow(cos(M_PI * x / 2), 2) : 0;
    if (!strcmp(kernel, "mitchell"))
        return cubic(x, 1.0 / 3, 1.0 / 3);
    if (!strcmp(kernel, "lanczos5"))
        return x < 5 ? sinc(x) * sinc(x / 5) : 0;
    CHECK(!strcmp(kernel, "wide_gauss"));
    return pow(2, -x * x);
}

static double weight(const char *kernel, double offset, double step)
{
    const double x = fabs(offset) / fmax(step, 1);
    if (!strcmp(kernel, "nearest"))
        return fabs(offset - (step > 1 ? 1e-7 : -1e-7)) < 0.5;
    if (!strcmp(kernel, "area"))
        return fmax(fmin(offset + 0.5, step / 2) - fmax(offset - 0.5, -step / 2), 0);
    if (!strcmp(kernel, "bilinear"))
        return fmax(1 - x, 0);
    if (!strcmp(kernel, "bicubic"))
        return cubic(x, 0, 0.5);
    if (!strcmp(kernel, "bicubic_sharp"))
        return cubic(x, 0, 0.6);
    if (!strcmp(kernel, "lanczos"))
        return x < 3 ? sinc(x) * sinc(x / 3) : 0;
    return strcmp(kernel, "spline36") ? rare_weight(kernel, offset, step) : spline(x, 6);
}

static int radius_of(const char *kernel)
{
    return !strcmp(kernel, "sinc") ? 11 : av_match_name(kernel, "spline64,lanczos5,wide_gauss") ? 5 : 3;
}

/* Samples along one direction of a plane. */
typedef struct Line {
    double *values;
    int count;
    ptrdiff_t stride, stride_across;
    double first, spacing; /* as fractions of the picture */
} Line;

static void resample_lines(Line in, Line out, int lines, const char *kernel)
{
    const double step = out.spacing / in.spacing;
    const bool reflects = step > 1 + 1e-12 && in.count > 1 && !av_match_name(kernel, "nearest,area,sinc");
    const int radius = radius_of(kernel);
    if (fabs(step - 1) < 1e-12 && fabs(out.first - in.first) < 1e-12)
        kernel = "nearest";
    for (int i = 0; i < out.count; i++) {
        const double centre = (out.first + i * out.spacing - in.first) / in.spacing;
        const int reach = (int)(radius * fmax(step, 1)) + 2;
        double total = 0;
        for (int tap = (int)centre - reach; tap <= (int)centre + reach; tap++) {
            const double w = weight(kernel, tap - centre, step);
            int source = tap;
            while (reflects && (source < 0 || source >= in.count))
                source = source < 0 ? -source : 2 * (in.count - 1) - source;
            source = av_clip(source, 0, in.count - 1);
            for (int line = 0; w != 0 && line < lines; line++)
                out.values[i * out.stride + line * out.stride_across] +=
                    w * in.values[source * in.stride + line * in.stride_across];
            total += w;
        }
        for (int line = 0; line < lines; line++)
            out.values[i * out.stride + line * out.stride_across] /= total;
    }
}

static Line along_rows(const Plane *plane, int picture_width)
{
    return (Line){plane->values,
                  plane->width,
                  1,
                  plane->width,
                  plane->first_x / picture_width,
                  (double)plane->block_x / picture_width};
}

static Line along_columns(const Plane *plane, int picture_height, int field, int fields)
{
    return (Line){plane->values + (ptrdiff_t)field * plane->width,
                  (plane->height - field + fields - 1) / fields,
                  (ptrdiff_t)plane->width * fields,
                  1,
                  (plane->first_y + field * plane->block_y) / picture_height,
                  (double)plane->block_y * fields / picture_height};
}

void planes_resample(const Planes *in, Planes *out, const char *kernel, bool by_field)
{
    for (int c = 0; c < 4; c++) {
        const char *own = strcmp(kernel, "bicublin") ? kernel : c % 3 ? "bilinear" : "bicubic_sharp";
        Plane narrowed = out->at[c];
        narrowed.height = in->at[c].height;
        narrowed.block_y = in->at[c].block_y;
        narrowed.first_y = in->at[c].first_y;
        narrowed.values = scratch(sizeof(double) * narrowed.width * narrowed.height);
        resample_lines(along_rows(&in->at[c], in->width), along_rows(&narrowed, out->width), narrowed.height, own);
        for (int field = 0; field <= by_field; field++)
            resample_lines(along_columns(&narrowed, in->height, field, 1 + by_field),
                           along_columns(&out->at[c], out->height, field, 1 + by_field), narrowed.width, own);
    }
}
