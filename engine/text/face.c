#include "face.h"

#include <errno.h>
#include <math.h>

#include <hb-ft.h>
#include <hb-ot.h>
#include <libavutil/error.h>

static bool has_strikes(const Face *face)
{
    return face->is_colour && FT_HAS_FIXED_SIZES(face->freetype);
}

int face_open(Face *face, FT_Library library, const char *path, int index, bool takes_colour)
{
    const FT_Error error = FT_New_Face(library, path, index, &face->freetype);
    if (error) {
        face->freetype = NULL;
        return error == FT_Err_Out_Of_Memory ? AVERROR(ENOMEM) : AVERROR_INVALIDDATA;
    }
    face->is_colour = takes_colour && FT_HAS_COLOR(face->freetype);
    if (FT_IS_SCALABLE(face->freetype) || has_strikes(face))
        return 0;
    face_close(face);
    return AVERROR_INVALIDDATA;
}

/* Takes the smallest size that need not be enlarged, or else the largest. */
static bool select_strike(Face *face, int pixels)
{
    const FT_Bitmap_Size *sizes = face->freetype->available_sizes;
    const FT_Pos wanted = 64L * pixels;
    int best = 0;
    for (int i = 1; i < face->freetype->num_fixed_sizes; i++) {
        const FT_Pos size = sizes[i].y_ppem, so_far = sizes[best].y_ppem;
        if (so_far < wanted ? size > so_far : size >= wanted && size < so_far)
            best = i;
    }
    if (sizes[best].y_ppem <= 0 || FT_Select_Size(face->freetype, best))
        return false;
    face->scale = (double)wanted / (double)sizes[best].y_ppem;
    return true;
}

/* FreeType would give the advances of the strike, so HarfBuzz reads the font's own tables. */
static hb_font_t *new_scaled_shaper(FT_Face freetype, int pixels)
{
    hb_face_t *tables = hb_ft_face_create_referenced(freetype);
    hb_font_t *shaper = hb_font_create(tables);
    hb_face_destroy(tables);
    hb_ot_font_set_funcs(shaper);
    hb_font_set_scale(shaper, 64 * pixels, 64 * pixels);
    return shaper;
}

int face_set_size(Face *face, int pixels)
{
    if (pixels == face->pixels)
        return 0;
    face->pixels = 0;
    face->scale = 1;
    if (has_strikes(face) ? !select_strike(face, pixels) : FT_Set_Pixel_Sizes(face->freetype, 0, pixels))
        return AVERROR_INVALIDDATA;
    hb_font_destroy(face->shaper);
    face->shaper =
        has_strikes(face) ? new_scaled_shaper(face->freetype, pixels) : hb_ft_font_create_referenced(face->freetype);
    if (face->shaper == hb_font_get_empty())
        return AVERROR(ENOMEM);
    face->pixels = pixels;
    return 0;
}

FT_Error face_load_glyph(const Face *face, uint32_t id, int load_flags, FT_Glyph *glyph)
{
    FT_GlyphSlot slot = face->freetype->glyph;
    *glyph = NULL;
    if (face->is_colour) {
        /* FreeType decodes a PNG, or lays a COLR glyph's layers over each other. */
        const int flags = FT_LOAD_COLOR | FT_LOAD_RENDER | FT_LOAD_NO_HINTING;
        const FT_Error error = FT_Load_Glyph(face->freetype, id, flags);
        if (!error && slot->format == FT_GLYPH_FORMAT_BITMAP && slot->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA)
            return FT_Get_Glyph(slot, glyph);
        if (error == FT_Err_Out_Of_Memory)
            return error;
        if (!FT_IS_SCALABLE(face->freetype))
            return 0;
    }
    FT_Error error = FT_Load_Glyph(face->freetype, id, load_flags | FT_LOAD_NO_BITMAP);
    if (!error && !(error = FT_Get_Glyph(slot, glyph)) && face->scale != 1) {
        const FT_Fixed scale = lrint(face->scale * 0x10000);
        FT_Glyph_Transform(*glyph, &(FT_Matrix){.xx = scale, .yy = scale}, NULL);
    }
    return error;
}

FT_BBox face_glyph_box(const Face *face, FT_Glyph glyph)
{
    FT_BBox box = {0};
    if (glyph)
        FT_Glyph_Get_CBox(glyph, FT_GLYPH_BBOX_SUBPIXELS, &box);
    const double scale = glyph && glyph->format == FT_GLYPH_FORMAT_BITMAP ? face->scale : 1;
    return (FT_BBox){lrint((double)box.xMin * scale), lrint((double)box.yMin * scale), lrint((double)box.xMax * scale),
                     lrint((double)box.yMax * scale)};
}

void face_close(Face *face)
{
    if (face->freetype) {
        hb_font_destroy(face->shaper);
        FT_Done_Face(face->freetype);
    }
    *face = (Face){0};
}
