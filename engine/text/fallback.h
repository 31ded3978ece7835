/* Chooses the face for each cluster: the user's where that can draw it, or else the nearest installed one that can. */
#pragma once

#include "cache.h"
#include "clusters.h"
#include "face.h"
#include "system_fonts.h"

/* Starts zeroed but for the first two. Fontconfig is not asked until something is missing. */
typedef struct Fallback {
    Face *chosen;
    bool is_generic; /* the user named no family, so a colour font is welcome to all emoji */

    SystemFonts system;
    FcFontSet *sorted; /* the nearest first */
    Face *faces;       /* one for each of those, opened when it is first tried */
    hb_buffer_t *buffer;
    Cache *choices;
} Fallback;

/* The face has the chosen one's size. It is the chosen one if none has the cluster's first character. */
int fallback_choose(Fallback *fallback, Cluster cluster, Face **face);

/* Leaves the chosen face open. */
void fallback_free(Fallback *fallback);
