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

void reference_inks(Planes *planes, const Plane *coverages, const double (*colours)[4], int count)
{
    for (int c = 0; c < 4; c++) {
        const Plane *plane = &planes->at[c];
        for (int y = 0; y < plane->height; y++) {
            for (int x = 0; x < plane->width; x++) {
                double *value = value_at(plane, x, y), shown = 1, added = 0;
                for (int i = 0; i < count; i++) {
                    double ink[4] = {colours[i][0], colours[i][1], colours[i][2], 1};
                    rgb_to_ycbcr(planes->matrix, ink);
                    const double share = colours[i][3] * mean_coverage(&coverages[i], plane, x, y);
                    shown -= share;
                    added += share * ink[c];
                }
                *value = added + shown * *value;
            }
        }
    }
}

void reference_ink(Planes *planes, const Plane *coverage, const double rgba[4])
{
    reference_inks(planes, coverage, (const double[][4]){{rgba[0], rgba[1], rgba[2], rgba[3]}}, 1);
}
