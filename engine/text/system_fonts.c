#include "system_fonts.h"

#include <errno.h>
#include <math.h>

#include <libavutil/avstring.h>
#include <libavutil/error.h>

static bool is_generic(const FcChar8 *family)
{
    return av_match_name((const char *)family, "sans,sans-serif,sans serif,serif,mono,monospace,cursive,fantasy,"
                                               "system-ui,default") > 0;
}

static bool has_name(const FcPattern *font, const char *property, const FcChar8 *name)
{
    FcChar8 *value;
    for (int i = 0; FcPatternGetString(font, property, i, &value) == FcResultMatch; i++) {
        if (!FcStrCmpIgnoreCase(value, name))
            return true;
    }
    return false;
}

/* Stand-ins with the same metrics, such as Liberation Sans for Arial, are bound strongly, and fallbacks weakly. */
static bool answers(const FcPattern *font, const FcPattern *request)
{
    FcValue family;
    FcValueBinding binding;
    for (int i = 0; FcPatternGetWithBinding(request, FC_FAMILY, i, &family, &binding) == FcResultMatch; i++) {
        if (family.type == FcTypeString && binding != FcValueBindingWeak && has_name(font, FC_FAMILY, family.u.s))
            return true;
    }
    return false;
}

static FcPattern *face_called(FcConfig *config, const FcChar8 *name)
{
    const FcFontSet *set = FcConfigGetFonts(config, FcSetSystem);
    for (int i = 0; set && i < set->nfont; i++) {
        if (has_name(set->fonts[i], FC_FULLNAME, name) || has_name(set->fonts[i], FC_POSTSCRIPT_NAME, name))
            return set->fonts[i];
    }
    return NULL;
}

int system_font_file(const FcPattern *font, FontFile *file)
{
    FcChar8 *path;
    if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch ||
        FcPatternGetInteger(font, FC_INDEX, 0, &file->index) != FcResultMatch)
        return AVERROR(ENOENT);
    av_strlcpy(file->path, (const char *)path, sizeof(file->path));
    return 0;
}

static int describe(const FcPattern *font, const FcPattern *request, FontFile *file)
{
    double size;
    if (!font || FcPatternGetDouble(request, FC_SIZE, 0, &size) != FcResultMatch)
        return AVERROR(ENOENT);
    file->size = (int)lrint(fmin(fmax(size, 1), INT_MAX));
    return system_font_file(font, file);
}

static bool load_config(SystemFonts *fonts)
{
    return fonts->config || (fonts->config = FcInitLoadConfigAndFonts());
}

int system_fonts_find(SystemFonts *fonts, const char *name, bool is_pattern, FontFile *file)
{
    if (!load_config(fonts))
        return AVERROR(ENOENT);
    const char *pattern = fonts->first_choice ? fonts->first_choice : is_pattern ? name : "";
    FcPattern *request = FcNameParse((const FcChar8 *)pattern);
    if (!request)
        return AVERROR(*pattern ? ENOENT : ENOMEM);
    if (pattern != name)
        FcPatternAddString(request, FC_FAMILY, (const FcChar8 *)name);
    FcChar8 *family;
    const bool takes_any = fonts->first_choice || FcPatternGetString(request, FC_FAMILY, 0, &family) != FcResultMatch ||
                           is_generic(family);
    file->is_generic = takes_any;
    FcConfigSubstitute(fonts->config, request, FcMatchPattern);
    FcDefaultSubstitute(request);

    FcResult result;
    FcPattern *nearest = FcFontMatch(fonts->config, request, &result);
    const bool fits = nearest && (takes_any || answers(nearest, request));
    const int status = describe(fits ? nearest : face_called(fonts->config, (const FcChar8 *)name), request, file);
    if (nearest)
        FcPatternDestroy(nearest);
    FcPatternDestroy(request);
    return status;
}

FcFontSet *system_fonts_like(SystemFonts *fonts, const char *family, bool is_bold, bool is_italic)
{
    FcPattern *request = FcNameParse((const FcChar8 *)(is_bold     ? is_italic ? ":bold:italic" : ":bold"
                                                       : is_italic ? ":italic"
                                                                   : ""));
    if (!request)
        return NULL;
    FcFontSet *sorted = NULL;
    if (family)
        FcPatternAddString(request, FC_FAMILY, (const FcChar8 *)family);
    if (load_config(fonts)) {
        FcResult result;
        FcConfigSubstitute(fonts->config, request, FcMatchPattern);
        FcDefaultSubstitute(request);
        /* Trimming would drop a colour font whose characters a plain one has too. */
        sorted = FcFontSort(fonts->config, request, FcFalse, NULL, &result);
    }
    FcPatternDestroy(request);
    return sorted ? sorted : FcFontSetCreate();
}

void system_fonts_free(SystemFonts *fonts)
{
    if (fonts->config)
        FcConfigDestroy(fonts->config);
    fonts->config = NULL;
}
