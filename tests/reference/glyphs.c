#include "glyphs.h"

#include <math.h>

Plane new_coverage(const AVFrame *frame)
{
    return (Plane){scratch(sizeof(double) * frame->width * frame->height), frame->width, frame->height};
}

/* How much of a pixel lies in a span. */
static double overlap(int pixel, double start, double length)
{
    return fmax(fmin(pixel + 1, start + length) - fmax(pixel, start), 0);
}

void cover_rectangle(Plane *coverage, double left, double top, double width, double height)
{
    for (int y = 0; y < coverage->height; y++) {
        for (int x = 0; x < coverage->width; x++)
            *value_at(coverage, x, y) += overlap(x, left, width) * overlap(y, top, height);
    }
}

static double mean_coverage(const Plane *coverage, const Plane *plane, int column, int row)
{
    const double left = plane->first_x + (column - 0.5) * plane->block_x;
    const double top = plane->first_y + (row - 0.5) * plane->block_y;
    double sum = 0;
    for (int y = (int)floor(top); y < top + plane->block_y; y++) {
        for (int x = (int)floor(left); x < left + plane->block_x; x++)
            sum += *value_at(coverage, x, y) * overlap(x, left, plane->block_x) * overlap(y, top, plane->block_y);
    }
    return sum / (plane->block_x * plane->block_y);
}

void reference_ink(Planes *planes, const Plane *coverage, const double rgba[4])
{
    double ink[4] = {rgba[0], rgba[1], rgba[2], 1};
    rgb_to_ycbcr(planes->matrix, ink);
    for (int c = 0; c < 4; c++) {
        const Plane *plane = &planes->at[c];
        for (int y = 0; y < plane->height; y++) {
            for (int x = 0; x < plane->width; x++) {
                const double share = rgba[3] * mean_coverage(coverage, plane, x, y);
                *value_at(plane, x, y) = share * ink[c] + (1 - share) * *value_at(plane, x, y);
            }
        }
    }
}
