#include "glyph_picture.h"

#include <errno.h>
#include <math.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

#include "ink.h"

/* Fainter pixels, such as those of a glow, get no border. */
#define LEAST_SOLID_ALPHA 32

/* The stretch of source pixels that an output pixel averages, along one axis. */
typedef struct Span {
    float start, end;
    float gain; /* the share of the output pixel that the picture covers, over the stretch's length */
} Span;

static Span span_for(double offset, double scale, int source_size)
{
    const double centre = (offset + 0.5) / scale, reach = fmax(1, 1 / scale) / 2;
    const double start = fmax(centre - reach, 0), end = fmin(centre + reach, source_size);
    const double covered = fmin(offset + 1, source_size * scale) - fmax(offset, 0);
    return end > start && covered > 0 ? (Span){(float)start, (float)end, (float)(covered / (end - start))} : (Span){0};
}

static float weight_in(Span span, int index)
{
    return (FFMIN((float)index + 1, span.end) - FFMAX((float)index, span.start)) * span.gain;
}

static void average(const ColourBitmap *bitmap, Span across, Span down, uint8_t *out, size_t plane_size)
{
    float bgra[4] = {0};
    for (int y = (int)down.start; (float)y < down.end; y++) {
        for (int x = (int)across.start; (float)x < across.end; x++) {
            const uint8_t *pixel = bitmap->pixels + 4 * ((size_t)y * bitmap->width + x);
            const float weight = weight_in(down, y) * weight_in(across, x);
            for (int c = 0; c < 4; c++)
                bgra[c] += weight * (float)pixel[c];
        }
    }
    /* A colour above its alpha would add more light than the codes can hold. */
    for (int plane = 0; plane < PICTURE_PLANES; plane++)
        out[plane * plane_size] = av_clip_uint8((int)lrintf(FFMIN(bgra[3 - plane], bgra[3])));
}

int glyph_picture_scale(GlyphPicture *picture, const ColourBitmap *bitmap, double right, double down)
{
    const double scale = bitmap->scale;
    const double x = right + bitmap->left * scale, y = down - bitmap->top * scale;
    const int left = (int)floor(x), top = (int)floor(y);
    const int width = (int)ceil(x + bitmap->width * scale) - left, height = (int)ceil(y + bitmap->height * scale) - top;
    const size_t plane_size = (size_t)width * height;
    *picture =
        (GlyphPicture){av_malloc_array(plane_size, PICTURE_PLANES), width, height, (float)fmax(scale, 1), left, top};
    Span *columns = av_malloc_array(width, sizeof(*columns));
    const bool allocated = picture->planes && columns;
    for (int column = 0; allocated && column < width; column++)
        columns[column] = span_for(left + column - x, scale, bitmap->width);
    for (int row = 0; allocated && row < height; row++) {
        const Span rows = span_for(top + row - y, scale, bitmap->height);
        for (int column = 0; column < width; column++)
            average(bitmap, columns[column], rows, picture->planes + (size_t)row * width + column, plane_size);
    }
    av_free(columns);
    return allocated ? 0 : AVERROR(ENOMEM);
}

/* The solid pixel whose ink comes nearest to a pixel. */
typedef struct Nearest {
    int16_t across, down;
    float gap; /* its distance, less its alpha */
} Nearest;

static float length_of(int across, int down)
{
    return sqrtf((float)(across * across + down * down));
}

/* Takes over the neighbour's pixel if that is nearer. */
static void learn(Nearest *own, int width, int across, int down)
{
    const Nearest *other = own + down * width + across;
    if (other->gap == INFINITY)
        return;
    across += other->across;
    down += other->down;
    const float gap = other->gap - length_of(other->across, other->down) + length_of(across, down);
    if (gap < own->gap)
        *own = (Nearest){(int16_t)across, (int16_t)down, gap};
}

/* One sweep down and one up, so the cost does not depend on the border's width. */
static void sweep(Nearest *map, int width, int height, int step)
{
    for (int y = step > 0 ? 0 : height - 1, done = 0; done < height; y += step, done++) {
        Nearest *row = map + (size_t)y * width;
        for (int x = 0; x < width; x++) {
            for (int across = -(x > 0); done && across <= (x < width - 1); across++)
                learn(row + x, width, across, -step);
            if (x)
                learn(row + x, width, -1, 0);
        }
        for (int x = width - 2; x >= 0; x--)
            learn(row + x, width, 1, 0);
    }
}

int glyph_picture_grow(GlyphPicture *picture, int border)
{
    const int width = picture->width + 2 * border, height = picture->height + 2 * border;
    const size_t size = (size_t)width * height;
    Nearest *map = av_malloc_array(size, sizeof(*map));
    uint8_t *grown = map ? av_malloc(size) : NULL;
    if (!grown) {
        av_free(map);
        return AVERROR(ENOMEM);
    }
    for (size_t i = 0; i < size; i++) {
        const int x = (int)(i % width) - border, y = (int)(i / width) - border;
        const bool inside = x >= 0 && x < picture->width && y >= 0 && y < picture->height;
        const int alpha = inside ? picture->planes[(size_t)y * picture->width + x] : 0;
        /* An enlarged edge is made sharp again, or its border would be jagged. */
        const float sharp = LEAST_SOLID_ALPHA + (float)(alpha - LEAST_SOLID_ALPHA) * picture->softness;
        map[i] = (Nearest){.gap = alpha >= LEAST_SOLID_ALPHA ? -fminf(sharp / UINT8_MAX, 1) : INFINITY};
    }
    sweep(map, width, height, 1);
    sweep(map, width, height, -1);
    for (size_t i = 0; i < size; i++)
        grown[i] = (uint8_t)lrintf(UINT8_MAX * fminf(fmaxf((float)border - map[i].gap, 0), 1));
    av_free(map);
    av_free(picture->planes);
    *picture = (GlyphPicture){grown, width, height, 1, picture->left - border, picture->top - border};
    return 0;
}
