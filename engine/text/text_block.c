#include "text_block.h"

#include <math.h>

#include <libavutil/common.h>

/* Further out than any text reaches, and small enough for exact sums. */
#define FARTHEST 1e12

/* One pass over the glyphs. */
typedef struct Layer {
    const uint8_t *colour;
    int border;
    int64_t x, y;
    bool shows_pictures; /* otherwise a colour glyph is a silhouette */
} Layer;

typedef struct Placement {
    int64_t pen_x, pen_y; /* in 64ths: the start of the first baseline */
    int64_t box_width;
    Bounds box;
    bool clips;
} Placement;

int64_t text_block_line_height(const TextBlock *block)
{
    const FT_BBox *box = &block->shaped->box;
    return block->is_old ? 64 * (pixels_covering(box->yMax) + pixels_covering(-box->yMin)) : block->font->line_height;
}

static int64_t line_pitch(const TextBlock *block)
{
    return text_block_line_height(block) + 64 * (int64_t)block->style->line_spacing;
}

int64_t text_block_height(const TextBlock *block)
{
    const ShapedText *shaped = block->shaped;
    const int64_t to_last_baseline = line_pitch(block) * (shaped->line_count - 1);
    if (block->style->anchor == ANCHOR_FONT || block->is_old)
        return pixels_covering(to_last_baseline + text_block_line_height(block));
    return pixels_covering(shaped->first_line_box.yMax + to_last_baseline - shaped->last_line_box.yMin);
}

static Margins margins_of(const TextStyle *style)
{
    return style->has_box ? style->box_margins : (Margins){0};
}

static double kept_inside(double start, double length, int before, int after, int border, int shadow, int extent)
{
    start = fmax(start, fmax(FFMAX(before, border), -(double)shadow));
    return fmin(start, fmax(extent - length - FFMAX3(after, border, shadow), 0));
}

static int64_t aligned(int64_t room, int alignment, int start, int end)
{
    return !(alignment & end) ? 0 : alignment & start ? room / 2 : room;
}

static Placement place(const TextBlock *block, const Canvas *canvas)
{
    const TextStyle *style = block->style;
    const Margins margins = margins_of(style);
    const int64_t text_height = text_block_height(block);
    const int64_t ascent =
        block->is_old ? 64 * pixels_covering(block->shaped->box.yMax) : block->shaped->first_line_box.yMax;
    const int64_t width = style->box_width ? style->box_width : pixels_covering(block->shaped->width);
    const int64_t height = style->box_height ? style->box_height : text_height;
    double left = av_clipd(block->x, -FARTHEST, FARTHEST);
    double top = av_clipd(block->y, -FARTHEST, FARTHEST) - (style->anchor == ANCHOR_BASELINE ? (double)ascent / 64 : 0);
    if (style->stays_inside) {
        left = kept_inside(left, (double)width, margins.left, margins.right, style->border, style->shadow_x,
                           canvas->video.width);
        top = kept_inside(top, (double)height, margins.top, margins.bottom, style->border, style->shadow_y,
                          canvas->video.height);
    }
    const int64_t x = (int64_t)((block->is_old ? trunc(left) : left) * 64),
                  y = (int64_t)((block->is_old ? trunc(top) : top) * 64);
    const int64_t to_baseline = style->anchor == ANCHOR_FONT ? block->font->ascender : ascent;
    return (Placement){.pen_x = x,
                       .pen_y = y + to_baseline +
                                64 * aligned(height - text_height, style->alignment, ALIGN_TOP, ALIGN_BOTTOM),
                       .box_width = width,
                       .box = {x / 64 - margins.left, y / 64 - margins.top, x / 64 + width + margins.right,
                               y / 64 + height + margins.bottom},
                       .clips = !block->is_old && (style->has_box || style->box_width || style->box_height)};
}

static TextInk ink_of(const uint8_t *rgba, double opacity)
{
    return (TextInk){{rgba[0], rgba[1], rgba[2], rgba[3]}, (float)opacity};
}

/* Without a box to show, the clip leaves room for the border and the shadow. */
static Bounds clip_of(const TextStyle *style, Bounds box)
{
    const int64_t reach = style->border + 1, x = style->shadow_x, y = style->shadow_y;
    return style->has_box ? box
                          : (Bounds){box.left - reach + FFMIN(x, 0), box.top - reach + FFMIN(y, 0),
                                     box.right + reach + FFMAX(x, 0), box.bottom + reach + FFMAX(y, 0)};
}

static bool may_show(const Canvas *canvas, const FT_BBox *box, int64_t x, int64_t y, int border)
{
    const int64_t reach = 64 * (int64_t)(border + 1);
    return box->xMin < box->xMax && x + box->xMax + reach > 0 && x + box->xMin - reach < 64L * canvas->video.width &&
           y - box->yMin + reach > 0 && y - box->yMax - reach < 64L * canvas->video.height;
}

static int draw_layer(const TextBlock *block, const Placement *placement, Layer layer, Canvas *canvas)
{
    const TextInk ink = ink_of(layer.colour, block->opacity);
    const uint8_t *text = block->style->colour;
    const Bounds clip = clip_of(block->style, placement->box);
    const ShapedGlyph *glyphs = block->shaped->glyphs.items;
    int status = 0;
    for (size_t i = 0; status >= 0 && i < block->shaped->glyphs.count; i++) {
        const ShapedGlyph *glyph = &glyphs[i];
        const int64_t room = placement->box_width - pixels_covering(glyph->line_width);
        const int64_t indent = aligned(room, block->style->alignment, ALIGN_LEFT, ALIGN_RIGHT);
        const int64_t x = placement->pen_x + 64 * (layer.x + indent) + glyph->x;
        const int64_t y = placement->pen_y + 64 * layer.y + glyph->line * line_pitch(block) + glyph->y;
        const GlyphLook look = {layer.border, (int)(x & 63), (int)(y & 63), {text[0], text[1], text[2]}};
        GlyphImage image;
        if (!may_show(canvas, &glyph->box, x, y, layer.border) ||
            (status = font_glyph_image(block->font, canvas, glyph->id, look, &image)) < 0)
            continue;
        status = (image.is_picture && layer.shows_pictures ? canvas_stamp_picture : canvas_stamp)(
            canvas, &image.mask, (x >> 6) + image.left_pixels, (y >> 6) + image.top_pixels,
            placement->clips ? &clip : NULL, ink);
    }
    return status;
}

int text_block_draw(TextBlock block, Canvas *canvas)
{
    const TextStyle *style = block.style;
    const bool is_empty = !block.shaped->glyphs.count && !(style->box_width && style->box_height);
    if (is_empty || isnan(block.x) || isnan(block.y) || block.opacity <= 0)
        return 0;
    const Placement placement = place(&block, canvas);
    const Layer shadow = {style->shadow_colour, block.is_old ? 0 : style->border, style->shadow_x, style->shadow_y};
    int status = style->has_box ? canvas_fill(canvas, placement.box, ink_of(style->box_colour, block.opacity)) : 0;
    if (status >= 0 && (shadow.x || shadow.y))
        status = draw_layer(&block, &placement, shadow, canvas);
    if (status >= 0 && style->border)
        status = draw_layer(&block, &placement, (Layer){style->border_colour, style->border}, canvas);
    return status < 0 ? status : draw_layer(&block, &placement, (Layer){style->colour, .shows_pictures = true}, canvas);
}
