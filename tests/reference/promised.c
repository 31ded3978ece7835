#include "promised.h"

#include <libavutil/avstring.h>
#include <libavutil/parseutils.h>

/* The last value that any of the names is given, or NULL. */
static const char *option(const char *options, const char *names)
{
    const char *found = NULL;
    char *rest;
    for (char *entry = av_strtok((char *)text("%s", options), ":", &rest); entry; entry = av_strtok(NULL, ":", &rest)) {
        const char *equals = strchr(entry, '=');
        if (equals && av_match_name(text("%.*s", (int)(equals - entry), entry), names))
            found = equals + 1;
    }
    return found;
}

static enum AVColorSpace matrix_named(const char *name)
{
    if (av_match_name(name, "bt601,bt470"))
        return AVCOL_SPC_BT470BG;
    const int matrix = av_color_space_from_name(strcmp(name, "bt2020") ? name : "bt2020nc");
    CHECK(matrix >= 0);
    return matrix;
}

static void choose_colours(AVFrame *target, const AVFrame *in, const char *options)
{
    const Planes source = planes_like(in);
    const char *matrix = option(options, "out_color_matrix,space,m");
    const char *range = option(options, "out_range,range,r");
    const bool from_rgb = source.matrix == AVCOL_SPC_RGB;
    const bool was_full = !from_rgb && (source.full_range || component_count(in) == 1);
    target->color_range = (range ? !strcmp(range, "pc") : was_full) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    if (matrix)
        target->colorspace = matrix_named(matrix);
    else if (!from_rgb)
        target->colorspace = source.matrix;
    else if (in->color_primaries == AVCOL_PRI_BT2020)
        target->colorspace = AVCOL_SPC_BT2020_NCL;
}

static enum AVColorSpace plain_matrix(const Planes *planes)
{
    return planes->matrix == AVCOL_SPC_BT470BG ? AVCOL_SPC_SMPTE170M : planes->matrix;
}

const AVFrame *promised_target(const AVFrame *out, const AVFrame *in, const char *options)
{
    const char *format = option(options, "format");
    const char *siting = option(options, "out_chroma_loc");
    int width = in->width;
    int height = in->height;
    if (option(options, "size"))
        CHECK_OK(av_parse_video_size(&width, &height, option(options, "size")));
    AVFrame *target = new_frame(format ? format : av_get_pix_fmt_name(in->format), width, height);
    target->chroma_location =
        siting ? (enum AVChromaLocation)av_chroma_location_from_name(siting) : in->chroma_location;
    choose_colours(target, in, options);

    const Planes actual = planes_like(out);
    const Planes promised = planes_like(target);
    CHECK(out->format == target->format && out->width == width && out->height == height);
    CHECK_EQUAL(plain_matrix(&actual), plain_matrix(&promised));
    CHECK_EQUAL(actual.full_range, promised.full_range);
    CHECK(actual.at[1].first_x == promised.at[1].first_x && actual.at[1].first_y == promised.at[1].first_y);
    return target;
}

AVFrame *promised_pass(const AVFrame *out, const AVFrame *in, const char *options, PixelFunction *change,
                       const void *context)
{
    return reference_pass(in, promised_target(out, in, options), "bicubic", false, change, context);
}
