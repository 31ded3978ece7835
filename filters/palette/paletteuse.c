/* paletteuse_cuvf: maps a stream to a palette, with a dither. */
#include "engine/options.h"
#include "engine/palette/mapper.h"
#include "engine/palette/palette_frames.h"

/* The GPU dithers one frame while the host passes on the one before. */
#define FRAMES_IN_FLIGHT 2

typedef struct PaletteUser {
    GpuFilter gpu;
    int takes_new, use_alpha;
    Mapper mapper;

    Pixels palette_pixels;
} PaletteUser;

#define STATE PaletteUser
static const AVOption options[] = {
    OPTION_CHOICE("dither", mapper.dither, "dither", DITHER_SIERRA2_4A, DITHER_NONE, DITHER_ATKINSON, "kind of dither"),
    CHOICE("dither", "none", DITHER_NONE),
    CHOICE("dither", "bayer", DITHER_BAYER),
    CHOICE("dither", "heckbert", DITHER_HECKBERT),
    CHOICE("dither", "floyd_steinberg", DITHER_FLOYD_STEINBERG),
    CHOICE("dither", "sierra2", DITHER_SIERRA2),
    CHOICE("dither", "sierra2_4a", DITHER_SIERRA2_4A),
    CHOICE("dither", "sierra3", DITHER_SIERRA3),
    CHOICE("dither", "burkes", DITHER_BURKES),
    CHOICE("dither", "atkinson", DITHER_ATKINSON),
    OPTION_INT("bayer_scale", mapper.bayer_scale, 2, 0, 5, "each step halves the strength of the pattern"),
    OPTION_CHOICE("diff_mode", mapper.only_changes, "diff_mode", 0, 0, 1, "which part of a frame is dithered anew"),
    CHOICE("diff_mode", "none", 0),
    CHOICE("diff_mode", "rectangle", 1),
    OPTION_BOOL("new", takes_new, 0, "take a new palette for each frame"),
    OPTION_INT("alpha_threshold", mapper.alpha_threshold, 128, 0, 255, "alpha below which a pixel is transparent"),
    OPTION_BOOL("use_alpha", use_alpha, 0, "match alpha as a fourth component"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    ((GpuFilter *)filter)->depth = FRAMES_IN_FLIGHT;
    return 0;
}

static void uninit(Filter *filter)
{
    PaletteUser *self = (PaletteUser *)filter;
    mapper_free(&self->mapper, &self->gpu.stream);
    pixels_free(&self->palette_pixels, &self->gpu.stream);
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    (void)filter, (void)input;
    return AV_PIX_FMT_PAL8;
}

static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    offer_format(output, AV_PIX_FMT_PAL8);
    return offer_conversion(filter, inputs, output);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    PaletteUser *self = (PaletteUser *)filter;
    describe_rgb_output(filter, output);
    mapper_configure(&self->mapper, &self->gpu, choose_metric(filter, self->use_alpha));
    return check_palette_size(filter, inputs[1].width, inputs[1].height);
}

static int process(Filter *filter, Turn *turn)
{
    PaletteUser *self = (PaletteUser *)filter;
    if (self->takes_new || !turn->serial) {
        uint32_t colours[PALETTE_COLOURS];
        const int status = read_palette(turn, &self->palette_pixels, colours);
        if (status < 0)
            return status;
        mapper_set_palette(&self->mapper, colours);
    }
    return mapper_run(&self->mapper, turn);
}

const GpuFilterType paletteuse_filter = {
    GPU_FILTER("paletteuse_cuvf", "Map a stream to a palette on the GPU.", options, FILTER_SOFTWARE_OUTPUT),
    .type.input_names = {"default", "palette"},
    .pairing = &pairing_with_palette,
    .init = init,
    .uninit = uninit,
    .offer = offer,
    .predict_format = predict_format,
    .configure = configure,
    .process = process,
};

/* Each of FFmpeg 5.1's searches finds the nearest colour. */
static int adapt(Swap *swap)
{
    settings_drop(&swap->settings, "color_search");
    return 0;
}

const Twin paletteuse_twin = {"paletteuse", &paletteuse_filter.type, PREFERS_SOFTWARE_EXTRAS, adapt};
