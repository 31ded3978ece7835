/* unsharp_cuvf: adds the difference from a binomial blur. */
#include <libavutil/pixdesc.h>

#include "engine/detail/blur.h"
#include "engine/detail/detail_filter.h"
#include "engine/options.h"
#include "plugin/quirks.h"

#define MAX_SIZE 23

enum { LUMA_MASK, CHROMA_MASK, ALPHA_MASK, MASK_COUNT };

typedef struct Mask {
    int width, height;
    double amount;
} Mask;

typedef struct Unsharp {
    DetailFilter base;
    Mask masks[MASK_COUNT];
} Unsharp;

#define STATE Unsharp
#define MASK_OPTIONS(name, letter, index, strength)                                                              \
    OPTION_INT(name "_msize_x", masks[index].width, 5, 3, MAX_SIZE, "width of the " name " blur; odd"),          \
        OPTION_INT(letter "x", masks[index].width, 5, 3, MAX_SIZE, "width of the " name " blur; odd"),           \
        OPTION_INT(name "_msize_y", masks[index].height, 5, 3, MAX_SIZE, "height of the " name " blur; odd"),    \
        OPTION_INT(letter "y", masks[index].height, 5, 3, MAX_SIZE, "height of the " name " blur; odd"),         \
        OPTION_DOUBLE(name "_amount", masks[index].amount, strength, -2, 5, name " sharpening; negative blurs"), \
        OPTION_DOUBLE(letter "a", masks[index].amount, strength, -2, 5, name " sharpening; negative blurs")
static const AVOption options[] = {
    MASK_OPTIONS("luma", "l", LUMA_MASK, 1),
    MASK_OPTIONS("chroma", "c", CHROMA_MASK, 0),
    MASK_OPTIONS("alpha", "a", ALPHA_MASK, 0),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    static const char *const names[] = {"luma", "chroma", "alpha"};
    for (int i = 0; i < MASK_COUNT; i++) {
        const Mask *mask = &((const Unsharp *)filter)->masks[i];
        if (mask->width % 2 == 0 || mask->height % 2 == 0)
            return FILTER_ERROR(filter, "The %s size %dx%d will not do: both sides must be odd.", names[i], mask->width,
                                mask->height);
    }
    return 0;
}

static BlurShape binomial(int size, double *weights)
{
    const int radius = size / 2;
    weights[0] = 1;
    for (int i = 1; i <= radius; i++)
        weights[i] = weights[i - 1] * (radius - i + 1) / (radius + i);
    return (BlurShape){radius, weights};
}

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    Unsharp *unsharp = state;
    const bool is_luma = plane->index == 0 || video_matrix(plane->video) == AVCOL_SPC_RGB;
    const Mask *mask = &unsharp->masks[plane->index == ALPHA ? ALPHA_MASK : is_luma ? LUMA_MASK : CHROMA_MASK];
    double across[MAX_SIZE];
    double down[MAX_SIZE];
    const bool is_weak = unsharp->base.gpu.filter.as_stock && !STOCK_SHARPENS_DEEP_VIDEO &&
                         av_pix_fmt_desc_get(plane->video->format)->comp[0].depth > 8;
    const Blur blur = {binomial(mask->width, across), binomial(mask->height, down),
                       .sharpening = mask->amount / (is_weak ? 256 : 1)};
    return mask->amount != 0 ? plan_blur(&unsharp->base.plan, plane, &blur, treatment) : 0;
}

const GpuFilterType unsharp_filter =
    DETAIL_FILTER("unsharp_cuvf", "Sharpen or blur with an unsharp mask on the GPU.", options, plan, .init = init);

const Twin unsharp_twin = {"unsharp", &unsharp_filter.type};
