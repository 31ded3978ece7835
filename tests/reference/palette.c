#include "palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "video/matrix.h"

typedef struct Spot {
    double at[4];
    double count, key;
} Spot;

static const Matrix to_cones = {{{0.4122214708, 0.5363325363, 0.0514459929},
                                 {0.2119034982, 0.6806995451, 0.1073969566},
                                 {0.0883024619, 0.2817188376, 0.6299787005}}};
static const Matrix to_oklab = {{{0.2104542553, 0.7936177850, -0.0040720468},
                                 {1.9779984951, -2.4285922050, 0.4505937099},
                                 {0.0259040371, 0.7827717662, -0.8086757660}}};

static void transform(Matrix matrix, double values[3])
{
    const double given[] = {values[0], values[1], values[2]};
    for (int i = 0; i < 3; i++)
        values[i] = matrix.at[i][0] * given[0] + matrix.at[i][1] * given[1] + matrix.at[i][2] * given[2];
}

static Spot spot_of(uint32_t colour, Space space)
{
    Spot spot = {{colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF, space == SPACE_RGBA ? colour >> 24 : 0}, 1};
    if (space != SPACE_OKLAB)
        return spot;
    for (int i = 0; i < 3; i++)
        spot.at[i] = spot.at[i] <= 10 ? spot.at[i] / 255 / 12.92 : pow((spot.at[i] / 255 + 0.055) / 1.055, 2.4);
    transform(to_cones, spot.at);
    for (int i = 0; i < 3; i++)
        spot.at[i] = cbrt(spot.at[i]);
    transform(to_oklab, spot.at);
    return spot;
}

static uint32_t colour_of_spot(Spot spot)
{
    transform(matrix_inverse(to_oklab), spot.at);
    for (int i = 0; i < 3; i++)
        spot.at[i] = pow(spot.at[i], 3);
    transform(matrix_inverse(to_cones), spot.at);
    uint32_t colour = 0xFF;
    for (int i = 0; i < 3; i++) {
        const double signal = spot.at[i] < 0.0031308 ? 12.92 * spot.at[i] : 1.055 * pow(spot.at[i], 1 / 2.4) - 0.055;
        colour = colour << 8 | av_clip_uint8((int)lround(255 * signal));
    }
    return colour;
}

static double distance(const Spot *a, const Spot *b)
{
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += (a->at[i] - b->at[i]) * (a->at[i] - b->at[i]);
    return sqrt(sum);
}

double colour_distance(uint32_t a, uint32_t b, Space space)
{
    const Spot spots[] = {spot_of(a, space), spot_of(b, space)};
    return distance(&spots[0], &spots[1]);
}

uint32_t colour_of_pixel(const AVFrame *frame, int number)
{
    const uint8_t *row = frame->data[0] + (ptrdiff_t)(number / frame->width) * frame->linesize[0];
    const int x = number % frame->width;
    CHECK(frame->format == AV_PIX_FMT_PAL8 || frame->format == AV_PIX_FMT_BGRA);
    return frame->format == AV_PIX_FMT_PAL8 ? ((const uint32_t *)frame->data[1])[row[x]] : ((const uint32_t *)row)[x];
}

typedef struct Group {
    Spot *spots;
    int count, axis;
    Spot mean;
    double error;
} Group;

static Group group_of(Spot *spots, int count)
{
    Group group = {spots, count};
    for (int i = 0; i < count; i++)
        group.mean.count += spots[i].count;
    for (int axis = 0; axis < 3; axis++) {
        double error = 0;
        for (int i = 0; i < count; i++)
            group.mean.at[axis] += spots[i].at[axis] * spots[i].count / group.mean.count;
        for (int i = 0; i < count; i++)
            error += pow(spots[i].at[axis] - group.mean.at[axis], 2) * spots[i].count;
        group.axis = error > group.error ? axis : group.axis;
        group.error = fmax(error, group.error);
    }
    return group;
}

static int by_key(const void *a, const void *b)
{
    return FFDIFFSIGN(((const Spot *)a)->key, ((const Spot *)b)->key);
}

static Group all_colours(const AVFrame *picture)
{
    const int pixels = picture->width * picture->height;
    Spot *spots = scratch(pixels * sizeof(*spots));
    for (int i = 0; i < pixels; i++) {
        spots[i] = spot_of(colour_of_pixel(picture, i), SPACE_OKLAB);
        spots[i].key = colour_of_pixel(picture, i);
    }
    qsort(spots, pixels, sizeof(*spots), by_key);
    int last = 0;
    for (int i = 1; i < pixels; i++) {
        if (spots[i].key == spots[last].key)
            spots[last].count++;
        else
            spots[++last] = spots[i];
    }
    return group_of(spots, last + 1);
}

void reference_palette(const AVFrame *picture, int wanted, uint32_t *colours)
{
    Group groups[256] = {all_colours(picture)};
    for (int made = 1; made < wanted; made++) {
        Group *worst = groups;
        for (int i = 1; i < made; i++)
            worst = groups[i].error > worst->error ? &groups[i] : worst;
        CHECK(worst->spots && worst->count > 1);
        for (int i = 0; i < worst->count; i++)
            worst->spots[i].key = worst->spots[i].at[worst->axis];
        qsort(worst->spots, worst->count, sizeof(Spot), by_key);
        int kept = 0;
        double passed = 0;
        while (passed <= ceil(worst->mean.count / 2) && kept < worst->count - 1)
            passed += worst->spots[kept++].count;
        groups[made] = group_of(worst->spots + kept, worst->count - kept);
        *worst = group_of(worst->spots, kept);
    }
    for (int i = 0; i < wanted; i++)
        colours[i] = colour_of_spot(groups[i].mean);
}

/* As they are published: the two pixels to the right, and five on each of the next two rows. */
static const struct {
    const char *name;
    double divisor, weights[12];
} diffusions[] = {
    {"heckbert", 8, {3, 0, 0, 0, 3, 2}},
    {"floyd_steinberg", 16, {7, 0, 0, 3, 5, 1}},
    {"sierra2", 16, {4, 3, 1, 2, 3, 2, 1}},
    {"sierra2_4a", 4, {2, 0, 0, 1, 1}},
    {"sierra3", 32, {5, 3, 2, 4, 5, 4, 2, 0, 2, 3, 2}},
    {"burkes", 32, {8, 4, 2, 4, 8, 4, 2}},
    {"atkinson", 8, {1, 1, 0, 1, 1, 1, 0, 0, 0, 1}},
};

static void add_to_sample(AVFrame *picture, int c, int x, int y, double amount)
{
    if (x >= 0 && x < picture->width && y < picture->height)
        set_sample(picture, c, x, y, sample(picture, c, x, y) + (int)trunc(amount));
}

static void diffuse(AVFrame *picture, int x, int y, uint32_t shown, const char *dither)
{
    EACH(diffusion, diffusions) {
        for (int c = 0; c < 3 && !strcmp(diffusion->name, dither); c++) {
            const double error = sample(picture, c, x, y) - spot_of(shown, SPACE_RGB).at[c];
            for (int i = 0; i < 12; i++)
                add_to_sample(picture, c, x + (i + 3) % 5 - 2, y + (i + 3) / 5,
                              error * diffusion->weights[i] / diffusion->divisor);
        }
    }
}

/* Each doubling of the matrix puts four copies in the order of the first. */
static int bayer(int x, int y, int side)
{
    static const int first[2][2] = {{0, 3}, {2, 1}};
    return side == 1 ? 0 : 4 * bayer(x, y, side / 2) + first[y / (side / 2) % 2][x / (side / 2) % 2];
}

double worst_choice(const AVFrame *picture, const AVFrame *mapped, const char *dither, Space space, int threshold)
{
    const uint32_t *palette = (const uint32_t *)mapped->data[1];
    Spot spots[256];
    for (int i = 0; i < 256; i++)
        spots[i] = spot_of(palette[i], space);
    AVFrame *dithered = copy_frame(picture);
    double worst = 0;
    EACH_SAMPLE(dithered, 0, x, y) {
        for (int c = 0; c < 3 && !strcmp(dither, "bayer"); c++)
            add_to_sample(dithered, c, x, y, floor(bayer(x, y, 8) / 4.0) - 8);
        const uint32_t shown = colour_of_pixel(mapped, y * mapped->width + x);
        const bool is_clear = sample(picture, 3, x, y) < threshold;
        CHECK(space == SPACE_RGBA || shown >> 24 == (is_clear ? 0 : 0xFF));
        if (is_clear)
            continue;
        const Spot wanted = spot_of(colour_of_pixel(dithered, y * mapped->width + x), space);
        const double chosen = distance(&wanted, &spots[sample(mapped, 0, x, y)]);
        for (int i = 0; i < 256; i++) {
            if (space == SPACE_RGBA || palette[i] >> 24 == 0xFF)
                worst = fmax(worst, chosen - distance(&wanted, &spots[i]));
        }
        diffuse(dithered, x, y, shown, dither);
    }
    return worst;
}
