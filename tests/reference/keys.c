#include "keys.h"

static double ramp(const ReferenceKey *key, double distance)
{
    return key->blend > 0 ? av_clipd((distance - key->similarity) / key->blend, 0, 1) : distance > key->similarity;
}

/* Of chroma at a pixel, and of the key's once that is rounded, in codes from the middle. */
static double chroma_distance(const Planes *planes, const ReferenceKey *key, int depth, int x, int y)
{
    const bool is_rgb = planes->matrix == AVCOL_SPC_RGB;
    const enum AVColorSpace matrix = is_rgb ? AVCOL_SPC_SMPTE170M : planes->matrix;
    const double highest = ldexp(1, is_rgb ? 16 : depth) - 1;
    const double swing = planes->full_range && !is_rgb ? highest : 224 * (highest + 1) / 256;
    double wanted[] = {key->rgb[0], key->rgb[1], key->rgb[2]};
    double pixel[3];
    for (int c = 0; c < 3; c++) {
        const Plane *plane = &planes->at[c];
        pixel[c] = *value_at(plane, av_clip(x, 0, planes->width - 1) / plane->block_x,
                             av_clip(y, 0, planes->height - 1) / plane->block_y);
    }
    rgb_to_ycbcr(matrix, wanted);
    if (is_rgb)
        rgb_to_ycbcr(matrix, pixel);
    return hypot(pixel[1] * swing - round(wanted[1] * swing), pixel[2] * swing - round(wanted[2] * swing)) /
           (highest * sqrt(2));
}

void reference_chromakey(Planes *planes, const ReferenceKey *key, int depth)
{
    for (int i = 0; i < planes->width * planes->height; i++) {
        double mean = 0;
        for (int k = 0; k < 9; k++)
            mean +=
                chroma_distance(planes, key, depth, i % planes->width + k % 3 - 1, i / planes->width + k / 3 - 1) / 9;
        planes->at[3].values[i] = ramp(key, mean);
    }
}

static void clip(double rgb[3])
{
    for (int c = 0; c < 3; c++)
        rgb[c] = av_clipd(rgb[c], 0, 1);
}

/* Makes alpha what `opacity` leaves in red. */
static void set_alpha(Planes *planes, PixelFunction *opacity, const void *context)
{
    Planes result = *planes;
    result.matrix = AVCOL_SPC_RGB;
    for (int c = 0; c < 4; c++)
        result.at[c].values = scratch(sizeof(double) * planes->width * planes->height);
    planes_map(planes, &result, opacity, context);
    planes->at[3] = result.at[0];
}

static void opacity_by_distance(const void *context, double rgb[3])
{
    const ReferenceKey *key = context;
    clip(rgb);
    rgb[0] = ramp(key, hypot(hypot(rgb[0] - key->rgb[0], rgb[1] - key->rgb[1]), rgb[2] - key->rgb[2]) / sqrt(3));
}

void reference_colorkey(Planes *planes, const ReferenceKey *key)
{
    set_alpha(planes, opacity_by_distance, key);
}

static double spill_in(const ReferenceSpill *spill, const double rgb[3])
{
    const double screen = rgb[spill->is_blue ? 2 : 1];
    const double third = rgb[spill->is_blue ? 1 : 2];
    return fmax(screen - spill->mix * rgb[0] - (1 - spill->mix) * (1 - spill->expand) * third, 0);
}

static void opacity_by_spill(const void *context, double rgb[3])
{
    clip(rgb);
    rgb[0] = 1 - spill_in(context, rgb);
}

static void without_spill(const void *context, double rgb[3])
{
    const ReferenceSpill *spill = context;
    clip(rgb);
    const double amount = spill_in(spill, rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] += amount * (spill->gains[c] + spill->brightness);
    clip(rgb);
}

void reference_despill(Planes *planes, const ReferenceSpill *spill, const AVFrame *like)
{
    if (spill->sets_alpha)
        set_alpha(planes, opacity_by_spill, spill);
    Planes result = planes_like(like);
    planes_map(planes, &result, without_spill, spill);
    *planes = result;
}
