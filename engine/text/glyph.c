#include "glyph.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>
#include <libavutil/imgutils.h>
#include <libavutil/mem.h>

/* Hinting would move each layer its own way. */
#define LAYER_FLAGS (FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)

/* In whole pixels. */
static FT_BBox bitmap_box(const FT_GlyphSlotRec *slot)
{
    return (FT_BBox){slot->bitmap_left, slot->bitmap_top - (FT_Pos)slot->bitmap.rows,
                     slot->bitmap_left + (FT_Pos)slot->bitmap.width, slot->bitmap_top};
}

static FT_Error start_bitmap(Glyph *glyph, FT_BBox box, double scale)
{
    const FT_Pos width = box.xMax - box.xMin, height = box.yMax - box.yMin;
    if ((double)FFMAX(width, height) * fmax(scale, 1) > MAX_PICTURE_SIDE)
        return FT_Err_Raster_Overflow;
    glyph->bitmap =
        (ColourBitmap){av_calloc(width * height, 4), (int)width, (int)height, (int)box.xMin, (int)box.yMax, scale};
    const double to_box = 64 * scale;
    glyph->box = (FT_BBox){lrint((double)box.xMin * to_box), lrint((double)box.yMin * to_box),
                           lrint((double)box.xMax * to_box), lrint((double)box.yMax * to_box)};
    return glyph->bitmap.pixels ? 0 : FT_Err_Out_Of_Memory;
}

/* From a CBDT or sbix table. It is no error if the glyph has no picture, or if FreeType was built without PNG. */
static FT_Error load_from_strike(Glyph *glyph, const Face *face, uint32_t index)
{
    const FT_GlyphSlotRec *slot = face->freetype->glyph;
    FT_Error error = FT_Load_Glyph(face->freetype, index, FT_LOAD_COLOR);
    if (error || slot->format != FT_GLYPH_FORMAT_BITMAP || slot->bitmap.pixel_mode != FT_PIXEL_MODE_BGRA)
        return error == FT_Err_Out_Of_Memory ? error : 0;
    const ColourBitmap *bitmap = &glyph->bitmap;
    if (!(error = start_bitmap(glyph, bitmap_box(slot), face->scale)))
        av_image_copy_plane(bitmap->pixels, 4 * bitmap->width, slot->bitmap.buffer, slot->bitmap.pitch,
                            4 * bitmap->width, bitmap->height);
    return error;
}

static void lay_over(const ColourBitmap *bitmap, const FT_GlyphSlotRec *slot, const uint8_t bgra[4])
{
    for (int y = 0; y < (int)slot->bitmap.rows; y++) {
        const uint8_t *coverage = slot->bitmap.buffer + (ptrdiff_t)y * slot->bitmap.pitch;
        const size_t start =
            (size_t)(bitmap->top - slot->bitmap_top + y) * bitmap->width + (slot->bitmap_left - bitmap->left);
        for (size_t x = 0; x < slot->bitmap.width; x++) {
            uint8_t *pixel = bitmap->pixels + 4 * (start + x);
            const int whole = UINT8_MAX * UINT8_MAX, share = coverage[x] * bgra[3];
            for (int c = 0; share && c < 4; c++)
                pixel[c] = ROUNDED_DIV((c < 3 ? bgra[c] : UINT8_MAX) * share + pixel[c] * (whole - share), whole);
        }
    }
}

/* The layers become one picture, or they would show through each other in half-transparent text. */
static FT_Error load_layers(Glyph *glyph, const Face *face, LayerRange range, const uint8_t text_rgb[3])
{
    const FT_GlyphSlotRec *slot = face->freetype->glyph;
    FT_BBox box = {0};
    FT_Error error = 0;
    for (int i = range.first; !error && i < range.end; i++) {
        error = FT_Load_Glyph(face->freetype, layer_at(&face->tables, i).glyph, LAYER_FLAGS);
        if (!error && slot->bitmap.width && slot->bitmap.rows)
            box = box.xMin < box.xMax ? box_union(box, bitmap_box(slot)) : bitmap_box(slot);
    }
    if (!error)
        error = start_bitmap(glyph, box, face->scale);
    const uint8_t text_bgra[4] = {text_rgb[2], text_rgb[1], text_rgb[0], UINT8_MAX};
    for (int i = range.first; !error && i < range.end; i++) {
        const GlyphLayer layer = layer_at(&face->tables, i);
        if (!(error = FT_Load_Glyph(face->freetype, layer.glyph, LAYER_FLAGS)) && slot->bitmap.width)
            lay_over(&glyph->bitmap, slot, layer.has_text_colour ? text_bgra : layer.bgra);
    }
    return error;
}

static FT_Error load_outline(Glyph *glyph, const Face *face, uint32_t index, int load_flags)
{
    FT_Glyph outline;
    FT_Error error = FT_Load_Glyph(face->freetype, index, load_flags | FT_LOAD_NO_BITMAP);
    if (error || (error = FT_Get_Glyph(face->freetype->glyph, &outline)))
        return error;
    const FT_Fixed scale = lrint(face->scale * 0x10000);
    FT_Glyph_Transform(outline, &(FT_Matrix){.xx = scale, .yy = scale}, NULL);
    FT_Glyph_Get_CBox(outline, FT_GLYPH_BBOX_SUBPIXELS, &glyph->box);
    glyph->outline = outline;
    return 0;
}

FT_Error glyph_load(Glyph *glyph, const Face *face, uint32_t index, int load_flags, const uint8_t text_rgb[3])
{
    *glyph = (Glyph){0};
    const FT_Error error = face_has_strikes(face) ? load_from_strike(glyph, face, index) : 0;
    if (error || glyph->bitmap.pixels || !FT_IS_SCALABLE(face->freetype))
        return error;
    const LayerRange range = layers_of(&face->tables, index);
    return range.first < range.end ? load_layers(glyph, face, range, text_rgb)
                                   : load_outline(glyph, face, index, load_flags);
}

void glyph_free(Glyph *glyph)
{
    if (glyph->outline)
        FT_Done_Glyph(glyph->outline);
    av_free(glyph->bitmap.pixels);
}
