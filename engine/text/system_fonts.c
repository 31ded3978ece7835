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

static int describe(const FcPattern *font, const FcPattern *request, FontFile *file)
{
    FcChar8 *path;
    double size;
    if (!font || FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch ||
        FcPatternGetInteger(font, FC_INDEX, 0, &file->index) != FcResultMatch ||
        FcPatternGetDouble(request, FC_SIZE, 0, &size) != FcResultMatch)
        return AVERROR(ENOENT);
    av_strlcpy(file->path, (const char *)path, sizeof(file->path));
    file->size = (int)lrint(fmin(fmax(size, 1), INT_MAX));
    return 0;
}

int system_fonts_find(SystemFonts *fonts, const char *name, bool is_pattern, FontFile *file)
{
    if (!fonts->config && !(fonts->config = FcInitLoadConfigAndFonts()))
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

void system_fonts_free(SystemFonts *fonts)
{
    if (fonts->config)
        FcConfigDestroy(fonts->config);
    fonts->config = NULL;
}
