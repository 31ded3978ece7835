/* scale_cuvf: size, format, matrix and range. */
#include "scale.h"

#include <string.h>

#include "engine/options.h"
#include "plugin/frames.h"

#define STATE Scale
const AVOption scale_options[] = {
    OPTION_STRING("w", size.width, NULL, "output width", RUNTIME),
    OPTION_STRING("width", size.width, NULL, "output width", RUNTIME),
    OPTION_STRING("h", size.height, NULL, "output height", RUNTIME),
    OPTION_STRING("height", size.height, NULL, "output height", RUNTIME),
    OPTION_STRING("flags", flags, NULL, "resampling kernel, as swscale flags"),
    OPTION(BOOL, "interl", interlaced, "scale by field; -1 for frames flagged as interlaced", .min = FROM_FRAME,
           .max = 1),
    OPTION_STRING("size", size.size, NULL, "output size"),
    OPTION_STRING("s", size.size, NULL, "output size"),
    OPTION_CHOICE("in_color_matrix", in_matrix, "matrix", AVCOL_SPC_UNSPECIFIED, 1, AVCOL_SPC_BT2020_NCL,
                  "input matrix"),
    OPTION_CHOICE("out_color_matrix", out_matrix, "matrix", AVCOL_SPC_UNSPECIFIED, 1, AVCOL_SPC_BT2020_NCL,
                  "output matrix"),
    CHOICE("matrix", "auto", AVCOL_SPC_UNSPECIFIED),
    MATRIX_CHOICES("matrix"),
    OPTION_CHOICE("in_range", in_range, "range", AVCOL_RANGE_UNSPECIFIED, 0, AVCOL_RANGE_JPEG, "input range"),
    OPTION_CHOICE("out_range", out_range, "range", AVCOL_RANGE_UNSPECIFIED, 0, AVCOL_RANGE_JPEG, "output range"),
    CHOICE("range", "auto", AVCOL_RANGE_UNSPECIFIED),
    CHOICE("range", "unknown", AVCOL_RANGE_UNSPECIFIED),
    RANGE_CHOICES("range"),
    OPTION_CHOICE("in_chroma_loc", in_siting, "siting", 0, 0, AVCHROMA_LOC_BOTTOM, "input chroma siting"),
    OPTION_CHOICE("out_chroma_loc", out_siting, "siting", 0, 0, AVCHROMA_LOC_BOTTOM, "output chroma siting"),
    CHOICE("siting", "auto", AVCHROMA_LOC_UNSPECIFIED),
    CHOICE("siting", "unknown", AVCHROMA_LOC_UNSPECIFIED),
    CHOICE("siting", "left", AVCHROMA_LOC_LEFT),
    CHOICE("siting", "center", AVCHROMA_LOC_CENTER),
    CHOICE("siting", "topleft", AVCHROMA_LOC_TOPLEFT),
    CHOICE("siting", "top", AVCHROMA_LOC_TOP),
    CHOICE("siting", "bottomleft", AVCHROMA_LOC_BOTTOMLEFT),
    CHOICE("siting", "bottom", AVCHROMA_LOC_BOTTOM),
    OPTION_CHOICE("force_original_aspect_ratio", size.fit, "fit", FIT_EXACT, 0, FIT_AROUND, "keep the input's shape"),
    CHOICE("fit", "disable", FIT_EXACT),
    CHOICE("fit", "decrease", FIT_INSIDE),
    CHOICE("fit", "increase", FIT_AROUND),
    OPTION_INT("force_divisible_by", size.divisor, 1, 1, 256, "with force_original_aspect_ratio, round to a multiple"),
    OPTION_BOOL("reset_sar", size.square_pixels, 0, "make pixels square"),
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    OPTION_CHOICE("interp_algo", algorithm, "kernel", FROM_FLAGS, FROM_FLAGS, RESAMPLE_KERNEL_COUNT - 1,
                  "resampling kernel"),
    CHOICE("kernel", "nearest", RESAMPLE_NEAREST),
    CHOICE("kernel", "bilinear", RESAMPLE_BILINEAR),
    CHOICE("kernel", "bicubic", RESAMPLE_BICUBIC),
    CHOICE("kernel", "bicubic_sharp", RESAMPLE_BICUBIC_SHARP),
    CHOICE("kernel", "lanczos", RESAMPLE_LANCZOS),
    CHOICE("kernel", "spline36", RESAMPLE_SPLINE36),
    CHOICE("kernel", "area", RESAMPLE_AREA),
    DITHER_OPTION(dither),
    COMMON_OPTIONS,
};

/* Those without a kernel ask for accuracy, which is always given. */
static const struct {
    const char *name;
    int kernel;
} known_flags[] = {
    {"neighbor", RESAMPLE_NEAREST},  {"nearest", RESAMPLE_NEAREST},   {"fast_bilinear", RESAMPLE_BILINEAR},
    {"bilinear", RESAMPLE_BILINEAR}, {"bicubic", RESAMPLE_BICUBIC},   {"lanczos", RESAMPLE_LANCZOS},
    {"spline", RESAMPLE_SPLINE36},   {"spline36", RESAMPLE_SPLINE36}, {"area", RESAMPLE_AREA},
    {"accurate_rnd", FROM_FLAGS},    {"full_chroma_int", FROM_FLAGS}, {"full_chroma_inp", FROM_FLAGS},
    {"bitexact", FROM_FLAGS},
};

static int apply_flag(const Scale *scale, const char *name, size_t length, bool removed, int *kernel)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(known_flags); i++) {
        const int named = known_flags[i].kernel;
        if (strlen(known_flags[i].name) != length || strncmp(known_flags[i].name, name, length) != 0)
            continue;
        if (named == FROM_FLAGS || removed)
            return 0;
        if (named == RESAMPLE_BICUBIC && *kernel == RESAMPLE_BICUBIC_SHARP)
            return 0;
        if (*kernel != FROM_FLAGS && *kernel != named)
            return FILTER_ERROR(scale, "More than one kernel is named in flags and interp_algo: keep one.");
        *kernel = named;
        return 0;
    }
    return FILTER_ERROR(scale,
                        "The flag '%.*s' is not supported: use neighbor, bilinear, bicubic, lanczos, spline or area.",
                        (int)length, name);
}

int scale_init(void *state, PassOutput *output)
{
    Scale *scale = state;
    int kernel = scale->algorithm;
    for (const char *rest = scale->flags; rest && *rest;) {
        const bool removed = *rest == '-';
        rest += removed || *rest == '+';
        const size_t length = strcspn(rest, "+-");
        const int status = apply_flag(scale, rest, length, removed, &kernel);
        if (status < 0)
            return status;
        rest += length;
    }
    scale->kernel = kernel == FROM_FLAGS ? RESAMPLE_BICUBIC : (ResampleKernel)kernel;
    output->format = scale->format;
    output->matrix = scale->out_matrix;
    output->range = scale->out_range;
    return size_options_check(state, &scale->size);
}

static int shape(void *state, Pass *pass)
{
    const Scale *scale = state;
    pass->kernel = scale->kernel;
    pass->dither = scale->dither;

    /* An override says what the samples really are. By default they are converted to what they claim to be. */
    const bool is_yuv = video_matrix(&pass->in) != AVCOL_SPC_RGB;
    if (is_yuv && scale->in_range != AVCOL_RANGE_UNSPECIFIED) {
        if (pass->out.range == AVCOL_RANGE_UNSPECIFIED)
            pass->out.range = video_is_full_range(&pass->in) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        pass->in.range = scale->in_range;
    }
    if (is_yuv && scale->in_matrix != AVCOL_SPC_UNSPECIFIED) {
        if (pass->out.matrix == AVCOL_SPC_UNSPECIFIED)
            pass->out.matrix = pass->in.matrix;
        pass->in.matrix = scale->in_matrix;
    }
    if (scale->in_siting != AVCHROMA_LOC_UNSPECIFIED)
        pass->in.siting = scale->in_siting;
    if (scale->out_siting != AVCHROMA_LOC_UNSPECIFIED)
        pass->out.siting = scale->out_siting;
    return size_options_apply(state, &scale->size, &pass->in, &pass->out);
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    const Scale *scale = state;
    pass->by_field = scale->interlaced == FROM_FRAME ? frame_is_interlaced(frame) : scale->interlaced;
    return 0;
}

const GpuFilterType scale_filter =
    PASS_FILTER("scale_cuvf", "Change size, format, matrix and range on the GPU.", scale_options, 0, .init = scale_init,
                .shape = shape, .describe = describe, .chooses_fields = true);
