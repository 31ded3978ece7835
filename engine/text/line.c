#include "line.h"

#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

int line_reserve(Line *line, size_t count)
{
    *line = (Line){.characters = av_malloc_array(count, sizeof(*line->characters)),
                   .levels = av_malloc_array(count, sizeof(*line->levels)),
                   .from_left = av_malloc_array(count, sizeof(*line->from_left)),
                   .scripts = av_malloc_array(count, sizeof(*line->scripts)),
                   .runs = av_malloc_array(count, sizeof(*line->runs))};
    return line->characters && line->levels && line->from_left && line->scripts && line->runs ? 0 : AVERROR(ENOMEM);
}

static bool is_shared_script(hb_script_t script)
{
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
}

/* Spaces, digits and marks join the script before them, or at the line's start the one after. */
static void assign_scripts(Line *line)
{
    hb_script_t *scripts = line->scripts;
    for (int i = 0; i < line->length; i++) {
        scripts[i] = hb_unicode_script(hb_unicode_funcs_get_default(), line->characters[i]);
        if (i && is_shared_script(scripts[i]))
            scripts[i] = scripts[i - 1];
    }
    for (int i = line->length - 2; i >= 0; i--) {
        if (is_shared_script(scripts[i]))
            scripts[i] = scripts[i + 1];
    }
}

static int assign_order(Line *line, bool reorder)
{
    for (int i = 0; i < line->length; i++) {
        line->levels[i] = 0;
        line->from_left[i] = i;
    }
    FriBidiParType direction = FRIBIDI_PAR_LTR;
    if (reorder && line->length &&
        !fribidi_log2vis(line->characters, line->length, &direction, NULL, NULL, line->from_left, line->levels))
        return AVERROR(ENOMEM);
    return 0;
}

static int assign_runs(Line *line, Font *font)
{
    Run run = {0};
    for (int i = 0; i < line->length;) {
        /* A twin has one face, and so no reason to look further than a character. */
        const Cluster cluster = font->filter->as_stock ? (Cluster){line->characters + i, 1}
                                                       : first_cluster(line->characters + i, line->length - i);
        Run own = {i, .is_emoji = cluster.presentation == PRESENT_AS_EMOJI};
        const int status = font_face_for(font, cluster, &own.face);
        if (status < 0)
            return status;
        if (own.face != run.face || own.is_emoji || run.is_emoji || line->levels[i] != line->levels[run.first] ||
            line->scripts[i] != line->scripts[run.first])
            run = own;
        for (const int end = i + cluster.length; i < end; i++)
            line->runs[i] = run;
    }
    return 0;
}

int line_divide(Line *line, Font *font, bool reorder)
{
    assign_scripts(line);
    const int status = assign_order(line, reorder);
    return status < 0 ? status : assign_runs(line, font);
}

void line_free(Line *line)
{
    av_free(line->characters);
    av_free(line->levels);
    av_free(line->from_left);
    av_free(line->scripts);
    av_free(line->runs);
}

bool has_right_to_left(const char *text)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + strlen(text);
    bool found = false;
    for (int32_t character; next < end && !found;)
        found = av_utf8_decode(&character, &next, end, 0) >= 0 && FRIBIDI_IS_RTL(fribidi_get_bidi_type(character));
    return found;
}
