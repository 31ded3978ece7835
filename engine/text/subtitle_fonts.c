#include "subtitle_fonts.h"

#include <stdio.h>
#include <string.h>

#include <libavutil/avstring.h>

#include "system_fonts.h"

#define PROBE_SIDE 64

typedef struct FontCheck {
    ASS_Library *library;
    SystemFonts system;
    ASS_Renderer *private_fonts; /* knows only those of the file and of fontsdir */
} FontCheck;

/* Returns 1 if the renderer finds a font for the family, 0 if not, or an error. */
static int draws_with(ASS_Library *library, ASS_Renderer *renderer, const char *family)
{
    ASS_Track *track = ass_new_track(library);
    if (!track)
        return AVERROR(ENOMEM);
    /* A glyph that the font lacks is still drawn, as a box. The underline shows even if that is blank. */
    char script[512];
    snprintf(script, sizeof(script),
             "[Script Info]\nScriptType: v4.00+\n[Events]\nFormat: Layer, Start, End, Text\n"
             "Dialogue: 0,0:00:00.00,0:00:01.00,{\\fn%.200s\\fs100\\u1\\alpha0\\an5}A\n",
             family);
    ass_process_data(track, script, (int)strlen(script));
    ass_set_frame_size(renderer, PROBE_SIDE, PROBE_SIDE);
    const bool drawn = ass_render_frame(renderer, track, 0, NULL);
    ass_free_track(track);
    return drawn;
}

static int has_font(FontCheck *check, const char *name)
{
    name += name[0] == '@'; /* asks for vertical text */
    FontFile file;
    const int status = system_fonts_find(&check->system, name, false, &file);
    if (status != AVERROR(ENOENT))
        return status < 0 ? status : 1;
    if (!check->private_fonts) {
        if (!(check->private_fonts = ass_renderer_init(check->library)))
            return AVERROR(ENOMEM);
        ass_set_fonts(check->private_fonts, NULL, NULL, ASS_FONTPROVIDER_NONE, NULL, 0);
    }
    return draws_with(check->library, check->private_fonts, name);
}

static int check_overrides(const Filter *filter, FontCheck *check, char *const *overrides)
{
    for (; overrides && *overrides; overrides++) {
        const char *field = av_stristr(*overrides, "FontName=");
        const char *name = field ? strchr(field, '=') + 1 : NULL;
        const int found = name ? has_font(check, name) : 1;
        if (found < 0)
            return found;
        if (!found)
            return FILTER_ERROR(filter, "There is no font '%s': install it, set fontsdir, or pick one from 'fc-list'.",
                                name);
    }
    return 0;
}

static bool is_used(const ASS_Track *track, int style)
{
    for (int i = 0; i < track->n_events; i++) {
        if (track->events[i].Style == style)
            return true;
    }
    return false;
}

static int check_styles(const Filter *filter, FontCheck *check, const ASS_Track *track)
{
    AVDictionary *seen = NULL;
    int found = 0;
    for (int i = 0; found >= 0 && i < track->n_styles; i++) {
        const char *name = track->styles[i].FontName;
        if (!name || av_dict_get(seen, name, NULL, 0) || !is_used(track, i))
            continue;
        if ((found = av_dict_set(&seen, name, "", 0)) >= 0 && !(found = has_font(check, name)))
            av_log(filter->log, AV_LOG_WARNING,
                   "There is no font '%s', so another is used: install it, or set fontsdir.\n", name);
    }
    av_dict_free(&seen);
    return FFMIN(found, 0);
}

static int check_any_font(const Filter *filter, ASS_Renderer *renderer, const ASS_Track *track)
{
    int found = !track->n_events;
    for (int i = 0; !found && i < track->n_styles; i++)
        found = track->styles[i].FontName ? draws_with(track->library, renderer, track->styles[i].FontName) : 0;
    if (!found)
        return FILTER_ERROR(filter, "There is no font to draw the subtitles with: install one, such as DejaVu Sans, "
                                    "or set fontsdir and name its font as the style's FontName.");
    return FFMIN(found, 0);
}

int check_subtitle_fonts(const Filter *filter, ASS_Renderer *renderer, const ASS_Track *track, char *const *overrides,
                         bool is_ass)
{
    FontCheck check = {.library = track->library};
    int status = check_overrides(filter, &check, overrides);
    if (status >= 0 && (status = check_any_font(filter, renderer, track)) >= 0 && is_ass)
        status = check_styles(filter, &check, track);
    if (check.private_fonts)
        ass_renderer_done(check.private_fonts);
    system_fonts_free(&check.system);
    return status;
}
