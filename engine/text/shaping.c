#include "shaping.h"

#include <string.h>

#include <fribidi.h>
#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#define REPLACEMENT_CHARACTER 0xFFFD

/* The arrays have room for the whole text, and hold one line at a time. */
typedef struct Shaper {
    ShapedText *shaped;
    Font *font;
    hb_buffer_t *buffer;
    int64_t tab_width, pen;
    bool reorder, is_old;
    int length;
    FriBidiChar *characters;
    FriBidiLevel *levels;
    FriBidiStrIndex *from_left; /* the characters' indexes in the order in which they appear */
    hb_script_t *scripts;
} Shaper;

static FT_BBox box_union(FT_BBox a, FT_BBox b)
{
    return (FT_BBox){FFMIN(a.xMin, b.xMin), FFMIN(a.yMin, b.yMin), FFMAX(a.xMax, b.xMax), FFMAX(a.yMax, b.yMax)};
}

static int add_glyph(Shaper *shaper, const hb_glyph_info_t *info, const hb_glyph_position_t *position)
{
    ShapedText *shaped = shaper->shaped;
    ShapedGlyph *glyph = list_add(&shaped->glyphs, 1, sizeof(*glyph));
    if (!glyph)
        return AVERROR(ENOMEM);
    *glyph = (ShapedGlyph){info->codepoint, shaped->line_count, shaper->pen + position->x_offset, -position->y_offset};
    const uint32_t character = shaper->characters[info->cluster];
    if (character != '\t') {
        shaper->pen += position->x_advance;
        if (!glyph->id)
            shaped->missing_character = character;
    } else {
        glyph->id = FT_Get_Char_Index(shaper->font->face, ' ');
        if (shaper->tab_width > 0)
            shaper->pen += shaper->tab_width - shaper->pen % shaper->tab_width;
    }
    return font_glyph_box(shaper->font, glyph->id, &glyph->box);
}

static int shape_run(Shaper *shaper, int first, int end)
{
    hb_buffer_t *buffer = shaper->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf32(buffer, shaper->characters, shaper->length, first, end - first);
    hb_buffer_set_direction(buffer, shaper->levels[first] & 1 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, shaper->scripts[first]);
    /* Otherwise the locale would choose among letter forms. */
    hb_buffer_set_language(buffer, hb_language_from_string("en", -1));
    hb_shape(shaper->font->shaper, buffer, NULL, 0);

    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    int status = hb_buffer_allocation_successful(buffer) ? 0 : AVERROR(ENOMEM);
    for (unsigned i = 0; status >= 0 && i < count; i++)
        status = add_glyph(shaper, &infos[i], &positions[i]);
    return status;
}

/* That FFmpeg looks kerning up by character, where FreeType expects glyphs. */
static int place_one_by_one(Shaper *shaper)
{
    FT_Face face = shaper->font->face;
    int status = 0;
    for (int i = 0; status >= 0 && i < shaper->length; i++) {
        const hb_glyph_info_t info = {FT_Get_Char_Index(face, shaper->characters[i]), .cluster = i};
        FT_Vector kerning = {0};
        hb_glyph_position_t position = {0};
        if (i)
            FT_Get_Kerning(face, shaper->characters[i - 1], shaper->characters[i], FT_KERNING_DEFAULT, &kerning);
        shaper->pen += kerning.x & -64;
        if ((status = font_glyph_advance(shaper->font, info.codepoint, &position.x_advance)) >= 0)
            status = add_glyph(shaper, &info, &position);
    }
    return status;
}

static bool is_shared_script(hb_script_t script)
{
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
}

/* Spaces, digits and marks join the script before them, or at the line's start the one after. */
static void assign_scripts(Shaper *shaper)
{
    hb_script_t *scripts = shaper->scripts;
    for (int i = 0; i < shaper->length; i++) {
        scripts[i] = hb_unicode_script(hb_unicode_funcs_get_default(), shaper->characters[i]);
        if (i && is_shared_script(scripts[i]))
            scripts[i] = scripts[i - 1];
    }
    for (int i = shaper->length - 2; i >= 0; i--) {
        if (is_shared_script(scripts[i]))
            scripts[i] = scripts[i + 1];
    }
}

static int assign_order(Shaper *shaper)
{
    for (int i = 0; i < shaper->length; i++) {
        shaper->levels[i] = 0;
        shaper->from_left[i] = i;
    }
    FriBidiParType direction = FRIBIDI_PAR_LTR;
    if (shaper->reorder && shaper->length &&
        !fribidi_log2vis(shaper->characters, shaper->length, &direction, NULL, NULL, shaper->from_left, shaper->levels))
        return AVERROR(ENOMEM);
    return 0;
}

/* A run has one direction and one script. */
static int shape_runs(Shaper *shaper)
{
    assign_scripts(shaper);
    int status = assign_order(shaper);
    for (int shown = 0; status >= 0 && shown < shaper->length;) {
        const int index = shaper->from_left[shown];
        int first = index, end = index + 1;
        while (++shown < shaper->length) {
            const int next = shaper->from_left[shown];
            if (shaper->levels[next] != shaper->levels[index] || shaper->scripts[next] != shaper->scripts[index])
                break;
            first = FFMIN(first, next);
            end = FFMAX(end, next + 1);
        }
        status = shape_run(shaper, first, end);
    }
    return status;
}

static int shape_line(Shaper *shaper)
{
    ShapedText *shaped = shaper->shaped;
    const size_t first = shaped->glyphs.count;
    shaper->pen = 0;
    const int status = shaper->is_old ? place_one_by_one(shaper) : shape_runs(shaper);
    ShapedGlyph *glyphs = shaped->glyphs.items;
    FT_BBox box = {0};
    for (size_t i = first; i < shaped->glyphs.count; i++) {
        glyphs[i].line_width = shaper->pen;
        box = i == first ? glyphs[i].box : box_union(box, glyphs[i].box);
        shaped->box = i ? box_union(shaped->box, box) : box;
    }
    if (!shaped->line_count++)
        shaped->first_line_box = box;
    shaped->last_line_box = box;
    shaped->width = FFMAX(shaped->width, shaper->pen);
    return status;
}

static int shape_lines(Shaper *shaper, const char *text, size_t size)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + size;
    for (;;) {
        for (shaper->length = 0; !strchr("\n\r\f\v", *next);) {
            int32_t character;
            const bool valid = av_utf8_decode(&character, &next, end, 0) >= 0;
            shaper->characters[shaper->length++] = valid ? character : REPLACEMENT_CHARACTER;
        }
        const int status = shape_line(shaper);
        if (status < 0 || !*next)
            return status;
        next += next[0] == '\r' && next[1] == '\n' ? 2 : 1;
    }
}

bool has_right_to_left(const char *text)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + strlen(text);
    bool found = false;
    for (int32_t character; next < end && !found;)
        found = av_utf8_decode(&character, &next, end, 0) >= 0 && FRIBIDI_IS_RTL(fribidi_get_bidi_type(character));
    return found;
}

/* The old layout makes its lines tall enough for the glyph of a line break, which it does not draw. */
static int make_room_for_breaks(ShapedText *shaped, Font *font)
{
    FT_BBox box;
    const int status = font_glyph_box(font, FT_Get_Char_Index(font->face, '\n'), &box);
    shaped->box = box_union(shaped->box, box);
    return status;
}

int shape_text(ShapedText *shaped, Font *font, const char *text, ShapingRules rules)
{
    *shaped = (ShapedText){.glyphs = {.items = shaped->glyphs.items, .capacity = shaped->glyphs.capacity}};
    const size_t size = strlen(text);
    const uint32_t space_glyph = FT_Get_Char_Index(font->face, ' ');
    int32_t space = hb_font_get_glyph_h_advance(font->shaper, space_glyph);
    int status = rules.is_old ? font_glyph_advance(font, space_glyph, &space) : 0;
    if (status < 0)
        return status;
    Shaper shaper = {.shaped = shaped,
                     .font = font,
                     .buffer = hb_buffer_create(),
                     .tab_width = FFMIN((int64_t)space * rules.tab_size, INT_MAX),
                     .reorder = rules.reorder,
                     .is_old = rules.is_old && !(rules.reorder && has_right_to_left(text)),
                     .characters = av_malloc_array(size + 1, sizeof(FriBidiChar)),
                     .levels = av_malloc_array(size + 1, sizeof(FriBidiLevel)),
                     .from_left = av_malloc_array(size + 1, sizeof(FriBidiStrIndex)),
                     .scripts = av_malloc_array(size + 1, sizeof(hb_script_t))};
    const bool allocated = shaper.characters && shaper.levels && shaper.from_left && shaper.scripts;
    status = allocated ? shape_lines(&shaper, text, size) : AVERROR(ENOMEM);
    if (status >= 0 && rules.is_old && shaped->line_count > 1)
        status = make_room_for_breaks(shaped, font);
    hb_buffer_destroy(shaper.buffer);
    av_free(shaper.characters);
    av_free(shaper.levels);
    av_free(shaper.from_left);
    av_free(shaper.scripts);
    return status;
}
