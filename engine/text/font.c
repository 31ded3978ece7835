#include "font.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include <libavutil/mem.h>

#include "glyph_picture.h"

#define DEFAULT_PIXELS_OF_FILE 16
#define BOX_ONLY ((GlyphLook){.border_pixels = -1})

typedef struct GlyphKey {
    uint32_t glyph;
    int face, pixels;
    GlyphLook look;
} GlyphKey;

typedef struct CachedGlyph {
    GlyphKey key;
    FT_BBox box;
    int32_t advance;
    GlyphImage image;
} CachedGlyph;

static int open_face(Font *font, const char *path, int index)
{
    if (access(path, R_OK))
        return FILTER_ERROR(font->filter, "Cannot read the font file '%s': %s.", path, av_err2str(AVERROR(errno)));
    if (FT_Init_FreeType(&font->library) || FT_Stroker_New(font->library, &font->stroker))
        return AVERROR(ENOMEM);
    const int status = face_open(&font->chosen, font->library, path, index, !font->filter->as_stock);
    if (status == AVERROR_INVALIDDATA)
        return FILTER_ERROR(font->filter,
                            "'%s' is not a font with outlines or colour pictures: use a TrueType or OpenType file.",
                            path);
    font->fallback.chosen = &font->chosen;
    return status;
}

static int open_installed(Font *font, const char *first_choice, const char *name, bool is_pattern)
{
    SystemFonts fonts = {.first_choice = first_choice};
    FontFile file;
    const int status = system_fonts_find(&fonts, name, is_pattern, &file);
    system_fonts_free(&fonts);
    if (status == AVERROR(ENOENT))
        return FILTER_ERROR(font->filter,
                            "There is no font '%s': install it, set fontfile, or pick one from 'fc-list'.", name);
    if (status < 0)
        return status;
    font->default_pixels = file.size;
    font->fallback.is_generic = file.is_generic;
    return open_face(font, file.path, file.index);
}

int font_open(Font *font, const Filter *filter, const char *path, const char *name, int load_flags)
{
    *font = (Font){.filter = filter, .load_flags = load_flags, .default_pixels = DEFAULT_PIXELS_OF_FILE};
    int status;
    if (filter->as_stock && (!path || access(path, R_OK)))
        status = open_installed(font, path ? path : "default", name, false);
    else if (!path)
        status = open_installed(font, NULL, name, strchr(name, ':'));
    else if (!strpbrk(path, "/.") && access(path, F_OK))
        status = open_installed(font, NULL, path, true);
    else
        status = open_face(font, path, 0);
    if (status < 0)
        font_close(font);
    return status;
}

static int explain_size(const Font *font, int pixels, int status)
{
    if (status == AVERROR_INVALIDDATA)
        return FILTER_ERROR(font->filter, "The font cannot be set at %d pixels: choose another fontsize.", pixels);
    return status;
}

int font_set_size(Font *font, int pixels)
{
    if (pixels == font->pixels)
        return 0;
    const int status = face_set_size(&font->chosen, pixels);
    const FT_Size_Metrics *metrics = &font->chosen.freetype->size->metrics;
    font->pixels = font->chosen.pixels;
    font->ascender = lrint((double)metrics->ascender * font->chosen.scale);
    font->descender = lrint((double)metrics->descender * font->chosen.scale);
    font->line_height = lrint((double)metrics->height * font->chosen.scale);
    return explain_size(font, pixels, status);
}

int font_face_for(Font *font, Cluster cluster, const Face **face)
{
    Face *found = &font->chosen;
    const int status = font->filter->as_stock ? 0 : fallback_choose(&font->fallback, cluster, &found);
    *face = found;
    return explain_size(font, font->pixels, status);
}

GlyphId font_glyph_of(const Font *font, uint32_t character)
{
    return (GlyphId){&font->chosen, FT_Get_Char_Index(font->chosen.freetype, character)};
}

static int refuse_glyph(const Font *font, const GlyphKey *key, FT_Error error)
{
    if (error == FT_Err_Out_Of_Memory)
        return AVERROR(ENOMEM);
    if (error == FT_Err_Raster_Overflow)
        return FILTER_ERROR(font->filter, "Glyph %u is too large to draw at %d pixels: choose a smaller fontsize.",
                            key->glyph, key->pixels);
    return FILTER_ERROR(font->filter, "FreeType cannot draw glyph %u at %d pixels (error %d): try another font.",
                        key->glyph, key->pixels, error);
}

static int draw_outline(Font *font, Canvas *canvas, FT_Glyph *glyph, CachedGlyph *made)
{
    const GlyphLook *look = &made->key.look;
    FT_Error error = 0;
    if (look->border_pixels) {
        FT_Stroker_Set(font->stroker, 64L * look->border_pixels, FT_STROKER_LINECAP_ROUND, FT_STROKER_LINEJOIN_ROUND,
                       0);
        error = FT_Glyph_StrokeBorder(glyph, font->stroker, false, true);
    }
    if (error ||
        (error = FT_Glyph_To_Bitmap(glyph, FT_RENDER_MODE_NORMAL, &(FT_Vector){look->right, -look->down}, true)))
        return refuse_glyph(font, &made->key, error);
    const FT_BitmapGlyphRec *drawn = (FT_BitmapGlyph)*glyph;
    const FT_Bitmap *bitmap = &drawn->bitmap;
    made->image = (GlyphImage){{.width = (int)bitmap->width, .height = (int)bitmap->rows}, drawn->left, -drawn->top};
    return masks_add(&canvas->masks, bitmap->buffer, bitmap->pitch, &made->image.mask);
}

static int draw_picture(const Font *font, Canvas *canvas, const ColourBitmap *bitmap, CachedGlyph *made)
{
    const GlyphLook *look = &made->key.look;
    GlyphPicture picture;
    int status = glyph_picture_scale(&picture, bitmap, look->right / 64.0, look->down / 64.0);
    if (status >= 0 && look->border_pixels)
        status = glyph_picture_grow(&picture, look->border_pixels);
    made->image = (GlyphImage){
        {.width = picture.width, .height = picture.height}, picture.left, picture.top, !look->border_pixels};
    if (status >= 0)
        status = look->border_pixels ? masks_add(&canvas->masks, picture.planes, picture.width, &made->image.mask)
                                     : canvas_add_picture(canvas, picture.planes, &made->image.mask, font->filter->log);
    av_free(picture.planes);
    return status;
}

static int make_glyph(Font *font, Canvas *canvas, const Face *face, CachedGlyph *made)
{
    Glyph glyph;
    const FT_Error error = glyph_load(&glyph, face, made->key.glyph, font->load_flags, made->key.look.text_rgb);
    made->box = glyph.box;
    made->advance = (int32_t)face->freetype->glyph->advance.x & -64;
    int status = error ? refuse_glyph(font, &made->key, error) : 0;
    if (status >= 0 && canvas && glyph.bitmap.pixels)
        status = draw_picture(font, canvas, &glyph.bitmap, made);
    else if (status >= 0 && canvas && glyph.outline)
        status = draw_outline(font, canvas, &glyph.outline, made);
    glyph_free(&glyph);
    return status;
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(GlyphKey));
}

/* With no canvas, the glyph is only measured. */
static int look_up(Font *font, Canvas *canvas, GlyphId glyph, GlyphLook look, CachedGlyph *result)
{
    const GlyphKey key = {glyph.index, glyph.face->number, font->pixels, look};
    const CachedGlyph *found = av_tree_find(font->cache, (void *)&key, compare_keys, NULL);
    *result = found ? *found : (CachedGlyph){.key = key};
    const int status = found ? 0 : make_glyph(font, canvas, glyph.face, result);
    return found || status < 0 ? status : cache_add(&font->cache, result, sizeof(*result), compare_keys);
}

int font_glyph_box(Font *font, GlyphId glyph, FT_BBox *box)
{
    CachedGlyph cached;
    const int status = look_up(font, NULL, glyph, BOX_ONLY, &cached);
    *box = cached.box;
    return status;
}

int font_glyph_advance(Font *font, GlyphId glyph, int32_t *advance)
{
    CachedGlyph cached;
    const int status = look_up(font, NULL, glyph, BOX_ONLY, &cached);
    *advance = cached.advance;
    return status;
}

int font_glyph_image(Font *font, Canvas *canvas, GlyphId glyph, GlyphLook look, GlyphImage *image)
{
    look.right &= -GLYPH_PHASE_STEP;
    look.down &= -GLYPH_PHASE_STEP;
    /* Other glyphs serve for every colour. */
    if (look.border_pixels || !glyph.face->tables.layers.size)
        memset(look.text_rgb, 0, sizeof(look.text_rgb));
    CachedGlyph cached;
    const int status = look_up(font, canvas, glyph, look, &cached);
    *image = cached.image;
    return status;
}

void font_forget_glyphs(Font *font)
{
    cache_clear(&font->cache);
}

void font_close(Font *font)
{
    font_forget_glyphs(font);
    if (font->library) {
        fallback_free(&font->fallback);
        face_close(&font->chosen);
        FT_Stroker_Done(font->stroker);
        FT_Done_FreeType(font->library);
    }
    *font = (Font){0};
}
