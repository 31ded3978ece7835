/* libass draws with whatever font it can find, or with none. These checks tell the user beforehand. */
#pragma once

#include <ass/ass.h>

#include "plugin/filter.h"

/* Refuses if `renderer` has no font at all, or if one that the list of `overrides` names is missing. For the styles of
 * an ASS file, a missing font is a warning. */
int check_subtitle_fonts(const Filter *filter, ASS_Renderer *renderer, const ASS_Track *track, char *const *overrides,
                         bool is_ass);
