/* transpose_cuvf: quarter turns. */
#include "engine/options.h"
#include "engine/pass_filter.h"

/* The twin reads 4 to 7 as 0 to 3 with passthrough=landscape, so the directions that it lacks come after those. */
enum { OLD_LANDSCAPE = 4, NO_TRANSPOSITION = 8 };
enum { ALWAYS, LANDSCAPE, PORTRAIT };

typedef struct Transpose {
    PassFilter base;
    int direction;
    int passthrough;
} Transpose;

#define STATE Transpose
static const AVOption options[] = {
    OPTION_CHOICE("dir", direction, "dir", 0, 0, NO_TRANSPOSITION | MIRROR_X | MIRROR_Y, "direction"),
    CHOICE("dir", "cclock_flip", 0),
    CHOICE("dir", "clock", MIRROR_X),
    CHOICE("dir", "cclock", MIRROR_Y),
    CHOICE("dir", "clock_flip", MIRROR_X | MIRROR_Y),
    CHOICE("dir", "hflip", NO_TRANSPOSITION | MIRROR_X),
    CHOICE("dir", "vflip", NO_TRANSPOSITION | MIRROR_Y),
    CHOICE("dir", "reversal", NO_TRANSPOSITION | MIRROR_X | MIRROR_Y),
    OPTION_CHOICE("passthrough", passthrough, "passthrough", ALWAYS, ALWAYS, PORTRAIT, "leave this shape alone"),
    CHOICE("passthrough", "none", ALWAYS),
    CHOICE("passthrough", "landscape", LANDSCAPE),
    CHOICE("passthrough", "portrait", PORTRAIT),
    COMMON_OPTIONS,
};

static int shape(void *state, Pass *pass)
{
    const Transpose *transpose = state;
    const int spared = transpose->direction & OLD_LANDSCAPE ? LANDSCAPE : transpose->passthrough;
    if ((spared == LANDSCAPE && pass->in.width >= pass->in.height) ||
        (spared == PORTRAIT && pass->in.width <= pass->in.height))
        return 0;
    pass->orientation =
        (transpose->direction & (MIRROR_X | MIRROR_Y)) | (transpose->direction & NO_TRANSPOSITION ? 0 : TRANSPOSE);
    video_turn(&pass->out, pass->orientation);
    return 0;
}

const GpuFilterType transpose_filter =
    PASS_FILTER("transpose_cuvf", "Turn the picture on the GPU.", options, 0, .shape = shape);

const Twin transpose_twin = {"transpose", &transpose_filter.type};

static const AVOption npp_options[] = {PLACEHOLDER_OPTION(0, "dir"), PLACEHOLDER_OPTION(1, "passthrough"), {0}};
const Twin transpose_npp_twin = {"transpose_npp", &transpose_filter.type, .supplied_options = npp_options};
