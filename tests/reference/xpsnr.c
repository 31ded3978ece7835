/* XPSNR one sample at a time, with FFmpeg's rules for the blocks at a picture's edge. */
#include "xpsnr.h"

#include "tests/support/pictures.h"

static const double high_pass_3[] = {-1, -2, -1, -2, 12, -2, -1, -2, -1};
/* clang-format off */
static const double high_pass_6[] = {
     0, -1, -1, -1, -1,  0,
    -1, -2, -3, -3, -2, -1,
    -1, -3, 12, 12, -3, -1,
    -1, -3, 12, 12, -3, -1,
    -1, -2, -3, -3, -2, -1,
     0, -1, -1, -1, -1,  0};
/* clang-format on */

typedef struct Picture {
    int width, height, depth;
    int step;               /* between the places where activity is measured */
    double *now, *movement; /* brightness, and its difference in time */
} Picture;

static Picture brightness_of(const AVFrame *const originals[3], int order)
{
    const double factors[] = {1, -order, order - 1};
    const int component = frame_is_rgb(originals[0]) ? 1 : 0;
    const int width = originals[0]->width;
    const size_t area = (size_t)width * originals[0]->height;
    const Picture picture = {width,
                             originals[0]->height,
                             frame_depth(originals[0]),
                             area > (size_t)2048 * 1152 ? 2 : 1,
                             scratch(area * sizeof(double)),
                             scratch(area * sizeof(double))};
    for (int age = order; age >= 0; age--) {
        if (!originals[age])
            continue;
        EACH_SAMPLE(originals[age], component, x, y) {
            picture.now[y * width + x] = sample(originals[age], component, x, y);
            picture.movement[y * width + x] += factors[age] * picture.now[y * width + x];
        }
    }
    return picture;
}

/* The mean size of a filter's output for each sample, over the places in a block where its window fits the picture. */
static double mean_response(const Picture *picture, const double *plane, const double *taps, int reach, int left,
                            int top, int side)
{
    const int span = picture->step + 2 * reach;
    double sum = 0;
    int count = 0;
    for (int y = top - reach; y < top + side - reach; y += picture->step) {
        for (int x = left - reach; x < left + side - reach; x += picture->step) {
            if (x < 0 || y < 0 || x + span > picture->width || y + span > picture->height)
                continue;
            double response = 0;
            for (int i = 0; i < span * span; i++)
                response += taps[i] * plane[(y + i / span) * picture->width + x + i % span];
            sum += fabs(response);
            count += picture->step * picture->step;
        }
    }
    return count ? sum / count : 0;
}

static double activity_of(const Picture *picture, int left, int top, int side)
{
    static const double box[] = {1, 1, 1, 1};
    const int step = picture->step;
    if (picture->width - step <= FFMAX(left, step) || picture->height - step <= FFMAX(top, step))
        return 1;
    double activity = 2 * mean_response(picture, picture->movement, box, 0, left, top, side);
    if (step == 1 || picture->width - left > 14)
        activity += mean_response(picture, picture->now, step == 1 ? high_pass_3 : high_pass_6, step, left, top, side);
    return fmax(activity, pow(2, picture->depth - 6));
}

/* No block is left calmer than the calmest of its neighbours to the left, to the right and above. */
static void smooth(double *activities, int columns, int rows)
{
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns - (rows == 1); x++) {
            double *own = &activities[y * columns + x];
            const double calmest =
                fmin(fmin(x ? own[-1] : NAN, x + 1 < columns ? own[1] : NAN), y ? own[-columns] : NAN);
            *own = fmax(*own, calmest);
        }
    }
}

void reference_xpsnr(const AVFrame *const originals[3], const AVFrame *copy, int order, double decibels[3])
{
    const Picture picture = brightness_of(originals, order);
    const double area = (double)picture.width * picture.height;
    const int side = 4 * (int)floor(32 * sqrt(area / (3840 * 2160)) + 0.5);
    const int columns = side ? (picture.width - 1) / side + 1 : 0;
    const int rows = side ? (picture.height - 1) / side + 1 : 0;
    double *activities = scratch((columns * rows + 1) * sizeof(double));
    for (int i = 0; i < columns * rows; i++)
        activities[i] = activity_of(&picture, i % columns * side, i / columns * side, side);
    if (area <= 640 * 480)
        smooth(activities, columns, rows);

    const double typical = 4 * pow(2, picture.depth - 4.5) * pow(3840 * 2160 / area, 0.25);
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(copy->format);
    for (int c = 0; c < FFMIN(component_count(copy), 3); c++) {
        const int shift_x = c ? format->log2_chroma_w : 0;
        const int shift_y = c ? format->log2_chroma_h : 0;
        double error = 0;
        EACH_SAMPLE(copy, c, x, y) {
            const double distance = sample(originals[0], c, x, y) - sample(copy, c, x, y);
            const double weight =
                side ? typical / activities[(y << shift_y) / side * columns + (x << shift_x) / side] : 1;
            error += weight * distance * distance;
        }
        const double count = (double)component_width(copy, c) * component_height(copy, c);
        decibels[c] = 10 * log10(count * pow(pow(2, picture.depth) - 1, 2) / round(error));
    }
}
