#include "shaping.h"

#include <string.h>

#include <libavutil/avstring.h>

#define REPLACEMENT_CHARACTER 0xFFFD

typedef struct Shaper {
    ShapedText *shaped;
    Font *font;
    hb_buffer_t *buffer;
    int64_t tab_width, pen;
    bool reorder, is_old;
    Line line; /* with room for the whole text */
} Shaper;

/* HarfBuzz names only the start of the cluster. */
static uint32_t first_missing(const Shaper *shaper, const Face *face, int start)
{
    for (int i = start; i < shaper->line.length; i++) {
        const uint32_t character = shaper->line.characters[i];
        if (!is_hidden_in_cluster(character) && !FT_Get_Char_Index(face->freetype, character))
            return character;
    }
    return shaper->line.characters[start];
}

static int add_glyph(Shaper *shaper, GlyphId id, int index, const hb_glyph_position_t *position)
{
    ShapedText *shaped = shaper->shaped;
    ShapedGlyph *glyph = list_add(&shaped->glyphs, 1, sizeof(*glyph));
    if (!glyph)
        return AVERROR(ENOMEM);
    *glyph = (ShapedGlyph){id, shaped->line_count, shaper->pen + position->x_offset, -position->y_offset};
    if (shaper->line.characters[index] != '\t') {
        shaper->pen += position->x_advance;
        if (!id.index && !shaped->missing_character)
            shaped->missing_character = first_missing(shaper, id.face, index);
    } else {
        glyph->id = font_glyph_of(shaper->font, ' ');
        if (shaper->tab_width > 0)
            shaper->pen += shaper->tab_width - shaper->pen % shaper->tab_width;
    }
    return font_glyph_box(shaper->font, glyph->id, &glyph->box);
}

static int shape_run(Shaper *shaper, int first)
{
    const Run *run = &shaper->line.runs[first];
    int end = first + 1;
    while (end < shaper->line.length && shaper->line.runs[end].first == first)
        end++;
    hb_buffer_t *buffer = shaper->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf32(buffer, shaper->line.characters, shaper->line.length, first, end - first);
    /* Amid right-to-left text, the parts of an emoji would otherwise be reversed. */
    hb_buffer_set_direction(buffer,
                            !run->is_emoji && shaper->line.levels[first] & 1 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, run->is_emoji ? HB_SCRIPT_COMMON : shaper->line.scripts[first]);
    /* Otherwise the locale would choose among letter forms. */
    hb_buffer_set_language(buffer, hb_language_from_string("en", -1));
    hb_shape(run->face->shaper, buffer, NULL, 0);

    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    int status = hb_buffer_allocation_successful(buffer) ? 0 : AVERROR(ENOMEM);
    for (unsigned i = 0; status >= 0 && i < count; i++)
        status = add_glyph(shaper, (GlyphId){run->face, infos[i].codepoint}, (int)infos[i].cluster, &positions[i]);
    return status;
}

/* That FFmpeg looks kerning up by character, where FreeType expects glyphs. */
static int place_one_by_one(Shaper *shaper)
{
    FT_Face face = shaper->font->chosen.freetype;
    int status = 0;
    for (int i = 0; status >= 0 && i < shaper->line.length; i++) {
        const GlyphId id = font_glyph_of(shaper->font, shaper->line.characters[i]);
        FT_Vector kerning = {0};
        hb_glyph_position_t position = {0};
        if (i)
            FT_Get_Kerning(face, shaper->line.characters[i - 1], shaper->line.characters[i], FT_KERNING_DEFAULT,
                           &kerning);
        shaper->pen += kerning.x & -64;
        if ((status = font_glyph_advance(shaper->font, id, &position.x_advance)) >= 0)
            status = add_glyph(shaper, id, i, &position);
    }
    return status;
}

static int shape_runs(Shaper *shaper)
{
    int status = line_divide(&shaper->line, shaper->font, shaper->reorder);
    for (int shown = 0; status >= 0 && shown < shaper->line.length; shown++) {
        const int index = shaper->line.from_left[shown];
        if (shaper->line.runs[index].first == index)
            status = shape_run(shaper, index);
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
        for (shaper->line.length = 0; !strchr("\n\r\f\v", *next);) {
            int32_t character;
            const bool valid = av_utf8_decode(&character, &next, end, 0) >= 0;
            shaper->line.characters[shaper->line.length++] = valid ? character : REPLACEMENT_CHARACTER;
        }
        const int status = shape_line(shaper);
        if (status < 0 || !*next)
            return status;
        next += next[0] == '\r' && next[1] == '\n' ? 2 : 1;
    }
}

/* The old layout makes its lines tall enough for the glyph of a line break, which it does not draw. */
static int make_room_for_breaks(ShapedText *shaped, Font *font)
{
    FT_BBox box;
    const int status = font_glyph_box(font, font_glyph_of(font, '\n'), &box);
    shaped->box = box_union(shaped->box, box);
    return status;
}

int shape_text(ShapedText *shaped, Font *font, const char *text, ShapingRules rules)
{
    *shaped = (ShapedText){.glyphs = {.items = shaped->glyphs.items, .capacity = shaped->glyphs.capacity}};
    const size_t size = strlen(text);
    const GlyphId space_glyph = font_glyph_of(font, ' ');
    int32_t space = hb_font_get_glyph_h_advance(font->chosen.shaper, space_glyph.index);
    int status = rules.is_old ? font_glyph_advance(font, space_glyph, &space) : 0;
    if (status < 0)
        return status;
    Shaper shaper = {.shaped = shaped,
                     .font = font,
                     .buffer = hb_buffer_create(),
                     .tab_width = FFMIN((int64_t)space * rules.tab_size, INT_MAX),
                     .reorder = rules.reorder,
                     .is_old = rules.is_old && !(rules.reorder && has_right_to_left(text))};
    if ((status = line_reserve(&shaper.line, size + 1)) >= 0)
        status = shape_lines(&shaper, text, size);
    if (status >= 0 && rules.is_old && shaped->line_count > 1)
        status = make_room_for_breaks(shaped, font);
    hb_buffer_destroy(shaper.buffer);
    line_free(&shaper.line);
    return status;
}
