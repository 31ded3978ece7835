/* The keys, from docs/filters/keys.md. Each changes the planes in place. */
#pragma once

#include "planes.h"

typedef struct ReferenceKey {
    double rgb[3];
    double similarity, blend;
} ReferenceKey;

/* `depth` is that of the codes, which distances are counted in. */
void reference_chromakey(Planes *planes, const ReferenceKey *key, int depth);
void reference_colorkey(Planes *planes, const ReferenceKey *key);

typedef struct ReferenceSpill {
    bool is_blue;
    double mix, expand, gains[3], brightness;
    bool sets_alpha;
} ReferenceSpill;

/* `like` is a frame of the planes' geometry. */
void reference_despill(Planes *planes, const ReferenceSpill *spill, const AVFrame *like);
