#include "fallback.h"

#include <errno.h>
#include <string.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

#include "glyph.h"

/* The longest emoji has ten. Characters after these have no say in the choice. */
#define DECIDING_CHARACTERS 16
#define UNUSABLE (-1)

typedef struct Choice {
    uint32_t characters[DECIDING_CHARACTERS];
    Face *face;
} Choice;

/* The functions that judge a face return one of these, or an error. */
enum { FITS_NOT, FITS_IN_PIECES, FITS };

/* A colour font may hold its pictures in a form that is not supported, with empty outlines in their place. */
static int leaves_ink(const Face *face, uint32_t id)
{
    Glyph glyph;
    const FT_Error error = glyph_load(&glyph, face, id, 0, (const uint8_t[3]){0});
    glyph_free(&glyph);
    return error == FT_Err_Out_Of_Memory ? AVERROR(ENOMEM) : !error && glyph.box.xMin < glyph.box.xMax;
}

/* Shaping decides, since HarfBuzz composes and decomposes characters to suit the font. */
static int fit_of(const Fallback *fallback, const Face *face, Cluster cluster)
{
    hb_buffer_t *buffer = fallback->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf32(buffer, cluster.characters, cluster.length, 0, cluster.length);
    hb_buffer_set_language(buffer, hb_language_from_string("en", -1));
    hb_buffer_guess_segment_properties(buffer);
    hb_shape(face->shaper, buffer, NULL, 0);
    if (!hb_buffer_allocation_successful(buffer))
        return AVERROR(ENOMEM);

    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    int pieces = 0, ink = !face->is_colour || is_blank(cluster.characters[0]);
    for (unsigned i = 0; i < count; i++) {
        if (!infos[i].codepoint)
            return FITS_NOT;
        pieces += positions[i].x_advance != 0;
        ink = ink ? ink : leaves_ink(face, infos[i].codepoint);
    }
    return ink <= 0 ? ink : cluster.presentation == PRESENT_AS_EMOJI && pieces > 1 ? FITS_IN_PIECES : FITS;
}

/* A font that was named keeps the emoji that it has, unless a selector asks for a form that it does not offer. */
static bool chosen_comes_first(const Fallback *fallback, Cluster cluster)
{
    const Face *face = fallback->chosen;
    if (cluster.presentation != PRESENT_AS_EMOJI)
        return cluster.presentation == PRESENT_PLAINLY || !face->is_colour;
    hb_codepoint_t glyph;
    const bool is_selected = cluster.length > 1 && cluster.characters[1] == EMOJI_SELECTOR;
    return face->is_colour ||
           (!fallback->is_generic &&
            (!is_selected || hb_font_get_variation_glyph(face->shaper, cluster.characters[0], EMOJI_SELECTOR, &glyph)));
}

static int list_installed(Fallback *fallback)
{
    const FT_FaceRec *like = fallback->chosen->freetype;
    if (!fallback->sorted)
        fallback->sorted =
            system_fonts_like(&fallback->system, like->family_name, like->style_flags & FT_STYLE_FLAG_BOLD,
                              like->style_flags & FT_STYLE_FLAG_ITALIC);
    if (fallback->sorted && !fallback->faces)
        fallback->faces = av_calloc(fallback->sorted->nfont + 1, sizeof(*fallback->faces));
    return fallback->faces ? 0 : AVERROR(ENOMEM);
}

/* Fontconfig's lists spare opening most fonts. */
static bool is_worth_opening(const FcPattern *font, Cluster cluster, bool in_colour)
{
    FcCharSet *characters;
    FcBool is_colour = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &is_colour);
    bool worth =
        (is_colour == FcTrue) == in_colour && FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch;
    for (int i = 0; worth && i < cluster.length; i++)
        worth =
            (i && is_hidden_in_cluster(cluster.characters[i])) || FcCharSetHasChar(characters, cluster.characters[i]);
    return worth;
}

static int fit_of_installed(Fallback *fallback, int index, Cluster cluster, bool in_colour)
{
    const FcPattern *font = fallback->sorted->fonts[index];
    Face *face = &fallback->faces[index];
    FontFile file;
    if (face->number == UNUSABLE || !is_worth_opening(font, cluster, in_colour) || system_font_file(font, &file) < 0)
        return FITS_NOT;
    FT_Library library = fallback->chosen->freetype->glyph->library;
    int status = face->freetype ? 0 : face_open(face, library, file.path, file.index, true);
    if (status >= 0)
        status = face_set_size(face, fallback->chosen->pixels);
    face->number = status == AVERROR_INVALIDDATA && !face->freetype ? UNUSABLE : index + 1;
    return status == AVERROR_INVALIDDATA ? FITS_NOT : status < 0 ? status : fit_of(fallback, face, cluster);
}

/* Sets `face` to the first of the faces with colour, or without, that fits best. */
static int search_among(Fallback *fallback, Cluster cluster, bool in_colour, Face **face)
{
    int best = fallback->chosen->is_colour == in_colour ? fit_of(fallback, fallback->chosen, cluster) : FITS_NOT;
    *face = fallback->chosen;
    for (int i = 0; best >= 0 && best < FITS && i < fallback->sorted->nfont; i++) {
        const int fit = fit_of_installed(fallback, i, cluster, in_colour);
        if (fit < 0 || fit > best) {
            best = fit;
            *face = &fallback->faces[i];
        }
    }
    return best;
}

static int search(Fallback *fallback, Cluster cluster, Face **face)
{
    *face = fallback->chosen;
    int fit = chosen_comes_first(fallback, cluster) ? fit_of(fallback, fallback->chosen, cluster) : FITS_NOT;
    if (fit < 0 || fit == FITS || (fit = list_installed(fallback)) < 0)
        return fit;
    const bool in_colour = cluster.presentation == PRESENT_AS_EMOJI;
    fit = search_among(fallback, cluster, in_colour, face);
    return fit == FITS_NOT ? search_among(fallback, cluster, !in_colour, face) : fit;
}

static int compare_choices(const void *a, const void *b)
{
    return memcmp(a, b, DECIDING_CHARACTERS * sizeof(uint32_t));
}

int fallback_choose(Fallback *fallback, Cluster cluster, Face **face)
{
    const Face *chosen = *face = fallback->chosen;
    const uint32_t first = cluster.characters[0];
    if (first < ' ' || (cluster.length == 1 && cluster.presentation == PRESENT_PLAINLY && !chosen->is_colour &&
                        FT_Get_Char_Index(chosen->freetype, first)))
        return 0;

    Choice choice = {0};
    cluster.length = FFMIN(cluster.length, DECIDING_CHARACTERS);
    memcpy(choice.characters, cluster.characters, cluster.length * sizeof(*cluster.characters));
    const Choice *earlier = av_tree_find(fallback->choices, &choice, compare_choices, NULL);
    if (earlier)
        return face_set_size(*face = earlier->face, chosen->pixels);

    if (!fallback->buffer)
        fallback->buffer = hb_buffer_create();
    int fit = search(fallback, cluster, &choice.face);
    if (fit == FITS_NOT && cluster.length > 1)
        fit = search(fallback, (Cluster){cluster.characters, 1, cluster.presentation}, &choice.face);
    *face = choice.face;
    return fit < 0 ? fit : cache_add(&fallback->choices, &choice, sizeof(choice), compare_choices);
}

void fallback_free(Fallback *fallback)
{
    for (int i = 0; fallback->faces && i < fallback->sorted->nfont; i++)
        face_close(&fallback->faces[i]);
    av_free(fallback->faces);
    if (fallback->sorted)
        FcFontSetDestroy(fallback->sorted);
    if (fallback->buffer)
        hb_buffer_destroy(fallback->buffer);
    system_fonts_free(&fallback->system);
    cache_clear(&fallback->choices);
    *fallback = (Fallback){0};
}
