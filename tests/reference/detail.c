#include "detail.h"

#include <math.h>

#include "planes.h"

#define PATTERN_SIDE 64

#define EACH_PLANE(frame, plane) for (int plane = 0; plane < component_count(frame); plane++)
#define EACH_VALUE(plane, x, y)              \
    for (int y = 0; y < (plane).height; y++) \
        for (int x = 0; x < (plane).width; x++)
#define AT(plane, x, y) (*value_at(&(plane), x, y))

static int component_of(const AVFrame *frame, int plane)
{
    static const int rgb[] = {1, 2, 0, 3};
    return frame_is_rgb(frame) ? rgb[plane] : plane;
}

/* Luma, chroma or alpha. */
static int kind_of(int plane)
{
    return (plane + 1) / 2;
}

static double highest_code(const AVFrame *frame)
{
    return (1 << frame_depth(frame)) - 1;
}

static Plane empty_like(Plane plane)
{
    plane.values = scratch(sizeof(double) * plane.width * plane.height);
    return plane;
}

static Plane codes_of(const AVFrame *frame, int plane)
{
    const int component = component_of(frame, plane);
    const Plane codes =
        empty_like((Plane){.width = component_width(frame, component), .height = component_height(frame, component)});
    EACH_VALUE(codes, x, y)
    AT(codes, x, y) = sample(frame, component, x, y);
    return codes;
}

static void put(AVFrame *frame, int plane, int x, int y, double code)
{
    set_sample(frame, component_of(frame, plane), x, y, (int)floor(av_clipd(code, 0, highest_code(frame)) + 0.5));
}

static int mirrored(int index, int count)
{
    while (index < 0 || index >= count)
        index = index < 0 ? -index - 1 : 2 * count - index - 1;
    return index;
}

typedef double Weight(int distance, double shape);

static Plane smoothed(Plane in, bool down, int radius, Weight *weight, double shape, bool mirrors)
{
    double *weights = scratch(sizeof(double) * (radius + 1));
    for (int i = 0; i <= radius; i++)
        weights[i] = weight(i, shape);
    const Plane out = empty_like(in);
    EACH_VALUE(in, x, y)
    {
        double sum = 0;
        double total = 0;
        for (int i = -radius; i <= radius; i++) {
            const int u = down ? x : x + i;
            const int v = down ? y + i : y;
            sum += weights[abs(i)] * (mirrors ? AT(in, mirrored(u, in.width), mirrored(v, in.height)) : AT(in, u, v));
            total += weights[abs(i)];
        }
        AT(out, x, y) = sum / total;
    }
    return out;
}

static double binomial(int distance, double radius)
{
    return 1 / (tgamma(radius + distance + 1) * tgamma(radius - distance + 1));
}

static double gaussian(int distance, double sigma)
{
    return distance ? exp(-pow(distance / sigma, 2) / 2) : 1;
}

static double flat(int distance, double unused)
{
    (void)distance, (void)unused;
    return 1;
}

AVFrame *reference_unsharp(const AVFrame *in, const UnsharpMask masks[3])
{
    AVFrame *out = copy_frame(in);
    EACH_PLANE(in, plane)
    {
        const UnsharpMask mask = masks[frame_is_rgb(in) && plane < 3 ? 0 : kind_of(plane)];
        const int across = mask.width / 2;
        const int down = mask.height / 2;
        const Plane codes = codes_of(in, plane);
        const Plane soft =
            smoothed(smoothed(codes, false, across, binomial, across, false), true, down, binomial, down, false);
        EACH_VALUE(codes, x, y)
        put(out, plane, x, y, AT(codes, x, y) + mask.amount * (AT(codes, x, y) - AT(soft, x, y)));
    }
    return out;
}

AVFrame *reference_gblur(const AVFrame *in, double sigma_across, double sigma_down, int planes)
{
    AVFrame *out = copy_frame(in);
    EACH_PLANE(in, plane)
    {
        if (!(planes >> plane & 1))
            continue;
        Plane codes = smoothed(codes_of(in, plane), false, (int)ceil(7 * sigma_across), gaussian, sigma_across, false);
        codes = smoothed(codes, true, (int)ceil(7 * sigma_down), gaussian, sigma_down, false);
        EACH_VALUE(codes, x, y)
        put(out, plane, x, y, AT(codes, x, y));
    }
    return out;
}

AVFrame *reference_boxblur(const AVFrame *in, const BlurBox boxes[3])
{
    AVFrame *out = copy_frame(in);
    EACH_PLANE(in, plane)
    {
        const BlurBox box = boxes[kind_of(plane)];
        Plane codes = codes_of(in, plane);
        for (int pass = 0; pass < 2 * box.power; pass++)
            codes = smoothed(codes, pass % 2, box.radius, flat, 0, true);
        EACH_VALUE(codes, x, y)
        put(out, plane, x, y, AT(codes, x, y));
    }
    return out;
}

static double cas_at(Plane codes, int x, int y, double strength, double highest)
{
    double lows[2] = {INFINITY, INFINITY};
    double highs[2] = {0, 0};
    double around = 0;
    for (int i = 0; i < 9; i++) {
        const int steps = abs(i % 3 - 1) + abs(i / 3 - 1);
        const double code = AT(codes, x + i % 3 - 1, y + i / 3 - 1);
        for (int shape = steps == 2; shape < 2; shape++) {
            lows[shape] = fmin(lows[shape], code);
            highs[shape] = fmax(highs[shape], code);
        }
        around += steps == 1 ? code : 0;
    }
    const double high = highs[0] + highs[1];
    const double amplitude = high > 0 ? sqrt(fmin(lows[0] + lows[1], 2 * highest + 1 - high) / high) : 0;
    const double weight = -amplitude / (16 - 11.99 * strength);
    return (AT(codes, x, y) + weight * around) / (1 + 4 * weight);
}

AVFrame *reference_cas(const AVFrame *in, double strength, int planes)
{
    AVFrame *out = copy_frame(in);
    EACH_PLANE(in, plane)
    {
        if (!(planes >> plane & 1))
            continue;
        const Plane codes = codes_of(in, plane);
        EACH_VALUE(codes, x, y)
        put(out, plane, x, y, cas_at(codes, x, y, strength, highest_code(in)));
    }
    return out;
}

/* Whether the sample passes, and what it would become. */
static bool deband_at(Plane codes, int x, int y, const int offset[2], double threshold, bool blur, double *average)
{
    double largest = 0;
    *average = 0;
    for (int i = 0; i < 4; i++) {
        const double code = AT(codes, i % 2 ? x + offset[0] : x - offset[0], i / 2 ? y + offset[1] : y - offset[1]);
        largest = fmax(largest, fabs(code - AT(codes, x, y)));
        *average += code / 4;
    }
    *average = floor(*average + 0.5);
    return (blur ? fabs(*average - AT(codes, x, y)) : largest) < floor(threshold);
}

AVFrame *reference_deband(const AVFrame *in, const DebandOptions *options)
{
    static int offsets[PATTERN_SIDE * PATTERN_SIDE][2];
    const double modulus = 2147483647;
    double state = 1;
    EACH(offset, offsets) {
        state = fmod(state * 48271, modulus);
        const double distance = options->range < 0 ? options->range : floor(state / modulus * options->range);
        state = fmod(state * 48271, modulus);
        const double angle = options->direction * (options->direction < 0 ? 1 : state / modulus);
        (*offset)[0] = (int)(fabs(distance * cos(angle)) + 1e-6);
        (*offset)[1] = (int)(fabs(distance * sin(angle)) + 1e-6);
    }

    AVFrame *out = copy_frame(in);
    Plane codes[4] = {0};
    EACH_PLANE(in, plane)
    codes[plane] = codes_of(in, plane);
    EACH_PLANE(in, plane)
    {
        EACH_VALUE(codes[plane], x, y)
        {
            const int *offset = offsets[y % PATTERN_SIDE * PATTERN_SIDE + x % PATTERN_SIDE];
            double averages[4] = {0};
            bool passes = true;
            EACH_PLANE(in, judge)
            {
                if (judge == plane || options->coupling)
                    passes &= deband_at(codes[judge], x, y, offset, options->thresholds[judge] * highest_code(in),
                                        options->blur, &averages[judge]);
            }
            if (passes)
                put(out, plane, x, y, averages[plane]);
        }
    }
    return out;
}

static double patch_distance(Plane codes, int x, int y, int u, int v, int radius)
{
    double sum = 0;
    for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
            const double difference = AT(codes, x + i, y + j) - AT(codes, u + i, v + j);
            sum += difference * difference;
        }
    }
    return sum;
}

AVFrame *reference_nlmeans(const AVFrame *in, const NlmeansOptions *options)
{
    AVFrame *out = copy_frame(in);
    const double h = ldexp(10 * options->strength, frame_depth(in) - 8);
    for (int plane = 0; plane < 3; plane++) {
        const Plane codes = codes_of(in, plane);
        const int reach = options->search[plane > 0] / 2;
        EACH_VALUE(codes, x, y)
        {
            double sum = 0;
            double total = 0;
            for (int v = y - reach; v <= y + reach; v++) {
                for (int u = x - reach; u <= x + reach; u++) {
                    const double weight =
                        exp(-patch_distance(codes, x, y, u, v, options->patch[plane > 0] / 2) / (h * h));
                    sum += weight * AT(codes, u, v);
                    total += weight;
                }
            }
            put(out, plane, x, y, sum / total);
        }
    }
    return out;
}

/* `codes` points at the frame's own, amid the window's. */
static double temporal_average(const double *codes, const AtadenoiseOptions *options, int plane, int depth)
{
    const int radius = options->size / 2;
    const double spread = options->sigmas[plane] * radius;
    double sum = codes[0];
    double total = 1;
    double differences[2] = {0, 0};
    bool ended[2] = {false, false};
    for (int visit = 0; visit < 2 * radius; visit++) {
        const int side = visit % 2;
        const int distance = visit / 2 + 1;
        const double code = codes[side ? distance : -distance];
        differences[side] += fabs(code - codes[0]);
        ended[side] |= fabs(code - codes[0]) > fmax(ldexp(options->a[plane], depth) - 1, 0) ||
                       differences[side] > fmax(ldexp(options->b[plane], depth) - 1, 0);
        if (ended[side] || (ended[!side] && !options->serial))
            continue;
        const double weight = spread > 0 ? gaussian(distance + 1, spread) : 1;
        sum += weight * code;
        total += weight;
    }
    return sum / total;
}

AVFrame *reference_atadenoise(AVFrame *const *in, int count, int n, const AtadenoiseOptions *options)
{
    AVFrame *out = copy_frame(in[n]);
    const int radius = options->size / 2;
    double *codes = scratch(sizeof(double) * options->size);
    EACH_PLANE(out, plane)
    {
        if (!(options->planes >> plane & 1))
            continue;
        const int component = component_of(out, plane);
        EACH_SAMPLE(out, component, x, y) {
            for (int i = 0; i < options->size; i++)
                codes[i] = sample(in[av_clip(n - radius + i, 0, count - 1)], component, x, y);
            put(out, plane, x, y, temporal_average(codes + radius, options, plane % 3, frame_depth(out)));
        }
    }
    return out;
}
