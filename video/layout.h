/* Pixel formats as data, so that other code need not list them. */
#pragma once

#include <stdbool.h>

#include <libavutil/pixfmt.h>

#define ALPHA 3

/* A running FFmpeg may know formats that its headers did not. */
#define MAX_FORMATS 1024

typedef struct Layout {
    int depth, shift, bytes; /* the same for every component */
    int chroma_shift_x, chroma_shift_y;
    bool rgb, has_chroma, has_alpha;
    /* Y, U, V or R, G, B, then alpha or a packed pixel's padding. One that is absent has a step of 0. */
    struct {
        int plane, offset, step;
    } components[4];
} Layout;

/* False for a format that kernels cannot address: floats, palettes, bit fields, big-endian and the like. */
bool layout_of(enum AVPixelFormat format, Layout *layout);

/* Whether the component carries information, as padding does not. */
static inline bool layout_has(const Layout *layout, int component)
{
    return component == ALPHA ? layout->has_alpha : component == 0 || layout->has_chroma;
}

/* Planar formats, and so stock filters, have Y, U, V or G, B, R, and then alpha. These two go between that order and
 * the order of components. */
static inline int planar_component(bool is_rgb, int plane)
{
    return is_rgb && plane != ALPHA ? (plane + 1) % 3 : plane;
}

static inline int planar_index(bool is_rgb, int component)
{
    return is_rgb && component != ALPHA ? (component + 2) % 3 : component;
}

/* 4:1:1, 4:1:0 and 4:4:0. A named filter gets these widened, so only the pass and twins ever see them. */
static inline bool has_rare_chroma(const Layout *layout)
{
    return layout->chroma_shift_x > 1 || layout->chroma_shift_y > layout->chroma_shift_x;
}

/* Each of several components has a plane to itself, as in yuv420p and gbrp. */
static inline bool is_fully_planar(const Layout *layout)
{
    return layout->components[1].step == layout->bytes;
}

static inline bool is_planar_or_grey(const Layout *layout)
{
    return layout->components[0].step == layout->bytes && layout->components[1].step <= layout->bytes;
}

/* The first component has a plane to itself. U and V may be in pairs. */
static inline bool is_unpacked(const Layout *layout)
{
    return layout->components[0].step == layout->bytes && layout->components[1].step <= 2 * layout->bytes;
}

/* For any format, addressable or not. */
bool is_rgb_format(enum AVPixelFormat format);

/* False for one that is not addressable. */
bool format_has_alpha(enum AVPixelFormat format);

/* Whether `container` has at least the depth, chroma and alpha of `content`. */
bool layout_holds(const Layout *container, const Layout *content);

/* Where column `x` is in a row of a plane, in bytes. Pixels that share chroma there count as one. */
int plane_offset(const Layout *layout, int plane, int x);

/* The yuvj formats carry full range in their name. This gives the plain format, or `format` itself. */
enum AVPixelFormat without_implied_range(enum AVPixelFormat format);

/* Whether the format alone says that it has full range. */
bool implies_full_range(enum AVPixelFormat format);

/* Walks the formats that layout_of() takes. It starts from, and ends with, AV_PIX_FMT_NONE. */
enum AVPixelFormat next_addressable_format(enum AVPixelFormat after, Layout *layout);

/* The first format that `suits`, and that holds no more and no less than `content`; or AV_PIX_FMT_NONE. */
enum AVPixelFormat equivalent_format(const Layout *content, bool (*suits)(const Layout *layout));

/* A YUV format of 16 bits with the subsampling of `layout` or, if that is rare, with less; for pictures between two
 * kernels. */
enum AVPixelFormat deep_format(const Layout *layout, bool has_alpha);

/* The fully planar YUV format with the same depth, chroma and alpha, or `format` itself. */
enum AVPixelFormat planar_equivalent(enum AVPixelFormat format);

/* The format that loses least of an unaddressable one; yuv420p for AV_PIX_FMT_NONE. */
enum AVPixelFormat nearest_addressable_format(enum AVPixelFormat format);

/* Whether every kernel works on it: planes with chroma, or four bytes of RGB. Only the pass reads the other layouts. */
bool is_plain_to_kernels(enum AVPixelFormat format);
