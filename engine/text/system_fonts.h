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
    int size; /* the pattern's, or Fontconfig's default */
} FontFile;

/* `name` is a family, a face's full or PostScript name, a generic family such as Sans, or with `is_pattern` a
 * Fontconfig pattern. Returns AVERROR(ENOENT) if there is no such font, and logs nothing. */
int system_fonts_find(SystemFonts *fonts, const char *name, bool is_pattern, FontFile *file);

void system_fonts_free(SystemFonts *fonts);
