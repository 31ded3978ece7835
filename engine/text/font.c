#include "font.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include <hb-ft.h>
#include <libavutil/mem.h>
#include <libavutil/tree.h>

#include "system_fonts.h"

#define DEFAULT_PIXELS_OF_FILE 16
#define BOX_ONLY (-1)

typedef struct GlyphKey {
    uint32_t glyph;
    int pixels, border_pixels, right, down;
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
    if (FT_New_Face(font->library, path, index, &font->face) || !FT_IS_SCALABLE(font->face))
        return FILTER_ERROR(font->filter, "'%s' is not a font with outlines: use a TrueType or OpenType file.", path);
    return 0;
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

int font_set_size(Font *font, int pixels)
{
    if (pixels == font->pixels)
        return 0;
    font->pixels = 0;
    if (FT_Set_Pixel_Sizes(font->face, 0, pixels))
        return FILTER_ERROR(font->filter, "The font cannot be set at %d pixels: choose another fontsize.", pixels);
    font->pixels = pixels;
    hb_font_destroy(font->shaper);
    font->shaper = hb_ft_font_create_referenced(font->face);
    return font->shaper == hb_font_get_empty() ? AVERROR(ENOMEM) : 0;
}

static int refuse_glyph(const Font *font, const GlyphKey *key, FT_Error error)
{
    if (error == FT_Err_Out_Of_Memory)
        return AVERROR(ENOMEM);
    return FILTER_ERROR(font->filter, "FreeType cannot draw glyph %u at %d pixels (error %d): try another font.",
                        key->glyph, key->pixels, error);
}

static FT_Error rasterise(Font *font, const GlyphKey *key, FT_Glyph *glyph)
{
    FT_Error error = 0;
    if (key->border_pixels) {
        FT_Stroker_Set(font->stroker, 64L * key->border_pixels, FT_STROKER_LINECAP_ROUND, FT_STROKER_LINEJOIN_ROUND, 0);
        error = FT_Glyph_StrokeBorder(glyph, font->stroker, false, true);
    }
    return error ? error : FT_Glyph_To_Bitmap(glyph, FT_RENDER_MODE_NORMAL, &(FT_Vector){key->right, -key->down}, true);
}

static int make_glyph(Font *font, MaskStore *masks, CachedGlyph *made)
{
    const GlyphKey *key = &made->key;
    FT_Glyph glyph;
    FT_Error error = FT_Load_Glyph(font->face, key->glyph, font->load_flags | FT_LOAD_NO_BITMAP);
    if (error || (error = FT_Get_Glyph(font->face->glyph, &glyph)))
        return refuse_glyph(font, key, error);
    FT_Glyph_Get_CBox(glyph, FT_GLYPH_BBOX_SUBPIXELS, &made->box);
    made->advance = (int32_t)font->face->glyph->advance.x & -64;
    int status = 0;
    if (key->border_pixels != BOX_ONLY && !(error = rasterise(font, key, &glyph))) {
        const FT_BitmapGlyphRec *drawn = (FT_BitmapGlyph)glyph;
        const FT_Bitmap *bitmap = &drawn->bitmap;
        made->image =
            (GlyphImage){{.width = (int)bitmap->width, .height = (int)bitmap->rows}, drawn->left, -drawn->top};
        status = masks_add(masks, bitmap->buffer, bitmap->pitch, &made->image.mask);
    }
    FT_Done_Glyph(glyph);
    return error ? refuse_glyph(font, key, error) : status;
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(GlyphKey));
}

static int look_up(Font *font, MaskStore *masks, GlyphKey key, CachedGlyph *result)
{
    const CachedGlyph *found = av_tree_find(font->cache, &key, compare_keys, NULL);
    *result = found ? *found : (CachedGlyph){.key = key};
    const int status = found ? 0 : make_glyph(font, masks, result);
    if (found || status < 0)
        return status;
    CachedGlyph *kept = av_malloc(sizeof(*kept));
    struct AVTreeNode *node = kept ? av_tree_node_alloc() : NULL;
    if (!node) {
        av_free(kept);
        return AVERROR(ENOMEM);
    }
    *kept = *result;
    av_tree_insert(&font->cache, kept, compare_keys, &node);
    return 0;
}

int font_glyph_box(Font *font, uint32_t glyph, FT_BBox *box)
{
    CachedGlyph cached;
    const int status = look_up(font, NULL, (GlyphKey){glyph, font->pixels, BOX_ONLY}, &cached);
    *box = cached.box;
    return status;
}

int font_glyph_advance(Font *font, uint32_t glyph, int32_t *advance)
{
    CachedGlyph cached;
    const int status = look_up(font, NULL, (GlyphKey){glyph, font->pixels, BOX_ONLY}, &cached);
    *advance = cached.advance;
    return status;
}

int font_glyph_image(Font *font, MaskStore *masks, uint32_t glyph, int border_pixels, int right, int down,
                     GlyphImage *image)
{
    const GlyphKey key = {glyph, font->pixels, border_pixels, right & -GLYPH_PHASE_STEP, down & -GLYPH_PHASE_STEP};
    CachedGlyph cached;
    const int status = look_up(font, masks, key, &cached);
    *image = cached.image;
    return status;
}

static int free_cached(void *unused, void *cached)
{
    (void)unused;
    av_free(cached);
    return 0;
}

void font_forget_glyphs(Font *font)
{
    av_tree_enumerate(font->cache, NULL, NULL, free_cached);
    av_tree_destroy(font->cache);
    font->cache = NULL;
}

void font_close(Font *font)
{
    font_forget_glyphs(font);
    if (font->library) {
        hb_font_destroy(font->shaper);
        FT_Stroker_Done(font->stroker);
        /* This closes the face too. */
        FT_Done_FreeType(font->library);
    }
    *font = (Font){0};
}
