#include "swscale_flags.h"

#include <string.h>

/* Those without a kernel ask for accuracy, which is always given. */
static const struct {
    const char *name;
    int kernel;
} known_flags[] = {
    {"neighbor", RESAMPLE_NEAREST},    {"nearest", RESAMPLE_NEAREST},   {"fast_bilinear", RESAMPLE_BILINEAR},
    {"bilinear", RESAMPLE_BILINEAR},   {"bicubic", RESAMPLE_BICUBIC},   {"lanczos", RESAMPLE_LANCZOS},
    {"spline", RESAMPLE_SPLINE36},     {"spline36", RESAMPLE_SPLINE36}, {"area", RESAMPLE_AREA},
    {"bicublin", RESAMPLE_BICUBLIN},   {"gauss", RESAMPLE_GAUSS},       {"sinc", RESAMPLE_SINC},
    {"experimental", RESAMPLE_COSINE}, {"accurate_rnd", NO_KERNEL},     {"full_chroma_int", NO_KERNEL},
    {"full_chroma_inp", NO_KERNEL},    {"bitexact", NO_KERNEL},
};

static int apply_flag(const Filter *filter, const char *name, size_t length, bool removed, int *kernel)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(known_flags); i++) {
        const int named = known_flags[i].kernel;
        if (strlen(known_flags[i].name) != length || strncmp(known_flags[i].name, name, length) != 0)
            continue;
        if (named == NO_KERNEL || removed)
            return 0;
        if (named == RESAMPLE_BICUBIC && *kernel == RESAMPLE_BICUBIC_SHARP)
            return 0;
        if (*kernel != NO_KERNEL && *kernel != named)
            return FILTER_ERROR(filter, "More than one kernel is named in flags and interp_algo: keep one.");
        *kernel = named;
        return 0;
    }
    return FILTER_ERROR(filter,
                        "The flag '%.*s' is not supported: name a kernel, such as bilinear, bicubic or lanczos.",
                        (int)length, name);
}

int swscale_flags_read(const Filter *filter, const char *flags, int *kernel)
{
    int status = 0;
    for (const char *rest = flags; status >= 0 && rest && *rest;) {
        const bool removed = *rest == '-';
        rest += removed || *rest == '+';
        const size_t length = strcspn(rest, "+-");
        status = apply_flag(filter, rest, length, removed, kernel);
        rest += length;
    }
    return status;
}
