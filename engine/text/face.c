#include "face.h"

#include <errno.h>

#include FT_TRUETYPE_TABLES_H
#include <hb-ft.h>
#include <hb-ot.h>
#include <libavutil/error.h>
#include <libavutil/mem.h>

static int load_table(FT_Face freetype, FT_ULong tag, FontTable *table)
{
    FT_ULong size = 0;
    if (FT_Load_Sfnt_Table(freetype, tag, 0, NULL, &size))
        return 0;
    if (!(table->bytes = av_malloc(size)))
        return AVERROR(ENOMEM);
    table->size = FT_Load_Sfnt_Table(freetype, tag, 0, table->bytes, &size) ? 0 : size;
    return 0;
}

static int find_colour(Face *face)
{
    int status = load_table(face->freetype, FT_MAKE_TAG('C', 'P', 'A', 'L'), &face->tables.palettes);
    if (face->tables.palettes.size)
        status = load_table(face->freetype, FT_MAKE_TAG('C', 'O', 'L', 'R'), &face->tables.layers);
    face->is_colour = FT_HAS_COLOR(face->freetype) || face->tables.layers.size;
    return status;
}

int face_open(Face *face, FT_Library library, const char *path, int index, bool takes_colour)
{
    const FT_Error error = FT_New_Face(library, path, index, &face->freetype);
    if (error) {
        face->freetype = NULL;
        return error == FT_Err_Out_Of_Memory ? AVERROR(ENOMEM) : AVERROR_INVALIDDATA;
    }
    int status = takes_colour ? find_colour(face) : 0;
    if (status >= 0 && !FT_IS_SCALABLE(face->freetype) && !face_has_strikes(face))
        status = AVERROR_INVALIDDATA;
    if (status < 0)
        face_close(face);
    return status;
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
    if (face_has_strikes(face) ? !select_strike(face, pixels) : FT_Set_Pixel_Sizes(face->freetype, 0, pixels))
        return AVERROR_INVALIDDATA;
    hb_font_destroy(face->shaper);
    face->shaper = face_has_strikes(face) ? new_scaled_shaper(face->freetype, pixels)
                                          : hb_ft_font_create_referenced(face->freetype);
    if (face->shaper == hb_font_get_empty())
        return AVERROR(ENOMEM);
    face->pixels = pixels;
    return 0;
}

void face_close(Face *face)
{
    if (face->freetype) {
        hb_font_destroy(face->shaper);
        FT_Done_Face(face->freetype);
    }
    av_free(face->tables.layers.bytes);
    av_free(face->tables.palettes.bytes);
    *face = (Face){0};
}
