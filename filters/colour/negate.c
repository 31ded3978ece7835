/* negate_cuvf: the negative of the picture, or of some of its components. */
#include <libavutil/pixdesc.h>

#include "engine/colour/adjustment.h"
#include "engine/options.h"

enum { RED = 1, GREEN = 2, BLUE = 4, OPACITY = 8, LUMA = 16, BLUE_CHROMA = 32, RED_CHROMA = 64 };
enum { RGB = RED | GREEN | BLUE, YUV = LUMA | BLUE_CHROMA | RED_CHROMA };

typedef struct Negate {
    PassFilter base;
    int components, negates_alpha;
} Negate;

#define STATE Negate
static const AVOption options[] = {
    OPTION(FLAGS, "components", components, "the components to negate", .default_val.i64 = RGB | YUV, .min = 1,
           .max = UINT8_MAX, .unit = "components", RUNTIME),
    CHOICE("components", "y", LUMA),
    CHOICE("components", "u", BLUE_CHROMA),
    CHOICE("components", "v", RED_CHROMA),
    CHOICE("components", "r", RED),
    CHOICE("components", "g", GREEN),
    CHOICE("components", "b", BLUE),
    CHOICE("components", "a", OPACITY),
    OPTION_BOOL("negate_alpha", negates_alpha, 0, "negate alpha too", RUNTIME),
    COMMON_OPTIONS,
};

static int shape(void *state, Pass *pass)
{
    const Negate *self = state;
    Layout layout;
    layout_of(pass->in.format, &layout);
    const int present = (layout.rgb ? RGB : layout.has_chroma ? YUV : LUMA) | (layout.has_alpha ? OPACITY : 0);
    const int absent = self->components == (RGB | YUV) ? 0 : self->components & ~present;
    /* Only a command gets this far. */
    if (self->base.gpu.filter.as_stock && absent)
        return FILTER_ERROR(self, "Requested components not available.");
    if (absent & OPACITY)
        return FILTER_ERROR(self, "components has a, but %s has no alpha: leave it out.",
                            av_get_pix_fmt_name(pass->in.format));
    return 0;
}

/* The stock filter heeds negate_alpha only on planes, and only if no components are named. */
static bool negates_alpha(const Negate *self)
{
    const StockPlace *stock = self->base.gpu.filter.as_stock;
    const bool is_heeded = !stock || (self->components == (RGB | YUV) &&
                                      av_pix_fmt_desc_get(stock->inputs->format)->flags & AV_PIX_FMT_FLAG_PLANAR);
    return self->components & OPACITY || (self->negates_alpha && is_heeded);
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    const Negate *self = state;
    /* Where both kinds are named, the picture's own count. */
    const bool in_rgb =
        !(self->components & YUV) || (self->components & RGB && video_matrix(&pass->in) == AVCOL_SPC_RGB);
    const int chosen = in_rgb ? self->components & RGB : (self->components & YUV) / LUMA;
    const Video codes = in_rgb ? (Video){AV_PIX_FMT_GBRP} : codes_to_adjust(&pass->in).video;
    const Affine to_codes = colour_codes_of(&codes);
    Affine map = affine_scaling(1, 0);
    for (int i = 0; i < 3; i++) {
        if (!(chosen >> i & 1))
            continue;
        /* Black and white change places. In the stock filter, the lowest and the highest code do. */
        const double *row = to_codes.at[i];
        const double sum = 2 * row[3] + row[0] + row[1] + row[2];
        map.at[i][i] = -1;
        map.at[i][3] = self->base.gpu.filter.as_stock ? 1 : sum;
    }
    adjust_codes(&pass->steps, &(Codes){codes}, map, NULL);
    if (negates_alpha(self))
        colour_steps_level_alpha(&pass->steps, &pass->in, -1, 1);
    return 0;
}

const GpuFilterType negate_filter = PASS_FILTER("negate_cuvf", "Invert the picture on the GPU.", options,
                                                FILTER_TIMELINE, .shape = shape, .describe = describe);

const Twin negate_twin = {"negate", &negate_filter.type, FOLLOWS_SIZE};
