/* Looks installed fonts up by name. Unlike Fontconfig by itself, it never settles for an unrelated one. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include <fontconfig/fontconfig.h>

/* Starts zeroed. */
typedef struct SystemFonts {
    FcConfig *config;
    const char *first_choice; /* a pattern; with one, the name is only the second, and any font is the third */
} SystemFonts;

typedef struct FontFile {
    char path[PATH_MAX];
    int index;
    int size;        /* the pattern's, or Fontconfig's default */
    bool is_generic; /* no family was asked for, or one such as Sans */
} FontFile;

/* `name` is a family, a face's full or PostScript name, a generic family such as Sans, or with `is_pattern` a
 * Fontconfig pattern. Returns AVERROR(ENOENT) if there is no such font, and logs nothing. */
int system_fonts_find(SystemFonts *fonts, const char *name, bool is_pattern, FontFile *file);

/* All installed fonts, from the nearest to this family and style on. NULL if memory ran out. */
FcFontSet *system_fonts_like(SystemFonts *fonts, const char *family, bool is_bold, bool is_italic);

/* Sets the path and index for one of those. */
int system_font_file(const FcPattern *font, FontFile *file);

void system_fonts_free(SystemFonts *fonts);
