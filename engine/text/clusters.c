#include "clusters.h"

#include <stddef.h>

#include <hb.h>
#include <libavutil/macros.h>

#define JOINER 0x200D
#define KEYCAP 0x20E3
#define TEXT_SELECTOR 0xFE0E

static bool is_between(uint32_t character, uint32_t first, uint32_t last)
{
    return character >= first && character <= last;
}

static hb_unicode_general_category_t category_of(uint32_t character)
{
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
}

bool is_hidden_in_cluster(uint32_t character)
{
    return character == 0x034F || is_between(character, 0x180B, 0x180F) || is_between(character, 0x200C, JOINER) ||
           is_between(character, 0xFE00, EMOJI_SELECTOR) || is_between(character, 0xE0020, 0xE01EF);
}

bool is_blank(uint32_t character)
{
    const hb_unicode_general_category_t category = category_of(character);
    return category == HB_UNICODE_GENERAL_CATEGORY_CONTROL || category == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR;
}

static bool is_skin_tone(uint32_t character)
{
    return is_between(character, 0x1F3FB, 0x1F3FF);
}

static bool is_flag_letter(uint32_t character)
{
    return is_between(character, 0x1F1E6, 0x1F1FF);
}

/* Whole blocks, so that emoji which are newer than this code count too. */
static bool is_in_emoji_block(uint32_t character)
{
    return is_between(character, 0x1F000, 0x1FAFF);
}

static bool is_pictograph(uint32_t character)
{
    return is_between(character, 0x2190, 0x2BFF) || is_in_emoji_block(character);
}

static bool is_emoji_by_default(uint32_t character)
{
    /* The older symbols that have Unicode's property Emoji_Presentation. */
    static const uint16_t ranges[][2] = {
        {0x231A, 0x231B}, {0x23E9, 0x23EC}, {0x23F0, 0x23F0}, {0x23F3, 0x23F3}, {0x25FD, 0x25FE}, {0x2614, 0x2615},
        {0x2648, 0x2653}, {0x267F, 0x267F}, {0x2693, 0x2693}, {0x26A1, 0x26A1}, {0x26AA, 0x26AB}, {0x26BD, 0x26BE},
        {0x26C4, 0x26C5}, {0x26CE, 0x26CE}, {0x26D4, 0x26D4}, {0x26EA, 0x26EA}, {0x26F2, 0x26F3}, {0x26F5, 0x26F5},
        {0x26FA, 0x26FA}, {0x26FD, 0x26FD}, {0x2705, 0x2705}, {0x270A, 0x270B}, {0x2728, 0x2728}, {0x274C, 0x274C},
        {0x274E, 0x274E}, {0x2753, 0x2755}, {0x2757, 0x2757}, {0x2795, 0x2797}, {0x27B0, 0x27B0}, {0x27BF, 0x27BF},
        {0x2B1B, 0x2B1C}, {0x2B50, 0x2B50}, {0x2B55, 0x2B55}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(ranges) && character >= ranges[i][0]; i++) {
        if (character <= ranges[i][1])
            return true;
    }
    return is_in_emoji_block(character);
}

/* Marks, and what acts as one: Hangul's vowels and finals, and half-width kana's voicing. */
static bool extends_any(uint32_t character)
{
    const hb_unicode_general_category_t category = category_of(character);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK || is_hidden_in_cluster(character) ||
           is_between(character, 0x1160, 0x11FF) || is_between(character, 0xD7B0, 0xD7FF) ||
           is_between(character, 0xFF9E, 0xFF9F);
}

static bool continues(const Cluster *cluster, uint32_t next)
{
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    const uint32_t first = cluster->characters[0], last = cluster->characters[cluster->length - 1];
    if (first < ' ' || next < 0x300)
        return false;
    if (is_flag_letter(next))
        return cluster->length == 1 && is_flag_letter(first);
    if (is_pictograph(next))
        return is_pictograph(first) && (last == JOINER || is_skin_tone(next));
    return extends_any(next) || (hb_unicode_combining_class(unicode, last) == HB_UNICODE_COMBINING_CLASS_VIRAMA &&
                                 hb_unicode_script(unicode, next) == hb_unicode_script(unicode, first));
}

Cluster first_cluster(const uint32_t *characters, int count)
{
    Cluster cluster = {characters, 1, is_emoji_by_default(characters[0]) ? PRESENT_AS_EMOJI : PRESENT_PLAINLY};
    for (; cluster.length < count && continues(&cluster, characters[cluster.length]); cluster.length++) {
        const uint32_t added = characters[cluster.length];
        if (added == TEXT_SELECTOR)
            cluster.presentation = PRESENT_AS_TEXT;
        else if (added == EMOJI_SELECTOR || added == KEYCAP || is_pictograph(added))
            cluster.presentation = PRESENT_AS_EMOJI;
    }
    return cluster;
}
