#include "scaler.h"

#include <string.h>

#include <libavutil/pixdesc.h>

#include "filters/common/importer.h"
#include "plugin/registry.h"
#include "plugin/relink.h"
#include "settings.h"

static int set_default(AVDictionary **settings, const char *name, const char *value)
{
    return av_dict_set(settings, name, value, AV_DICT_DONT_OVERWRITE);
}

/* Where links carry no range, swscale goes by the format. */
static const char *implied_range(enum AVPixelFormat format)
{
    Layout layout;
    layout_of(format, &layout);
    return !layout.has_chroma || without_implied_range(format) != format ? "pc" : "tv";
}

static bool range_goes_by_format(const AVFilterContext *stock, enum AVPixelFormat format)
{
#if HAS_LINK_COLOUR
    const bool from_grey = av_pix_fmt_desc_get(stock->inputs[0]->format)->nb_components < 3;
    return !strcmp(implied_range(format), "pc") || (from_grey && stock->outputs[0]->color_range != AVCOL_RANGE_JPEG);
#else
    (void)stock, (void)format;
    return true;
#endif
}

static int adapt(const AVFilterContext *stock, enum AVPixelFormat format, AVDictionary **settings)
{
    int status = setting(*settings, "flags") ? 0 : settings_rename(settings, "sws_flags", "flags");
    settings_drop(settings, "size,eval,threads,sws_flags");
    if (status >= 0 && format != stock->inputs[0]->format)
        status = av_dict_set(settings, "format", av_get_pix_fmt_name(stored_format(format)), 0);
    if (status >= 0 && range_goes_by_format(stock, format))
        status = set_default(settings, "out_range", implied_range(format));

    const char *flags = setting(*settings, "flags");
    bool names_other_kernel = false;
    static const char *const kernels[] = {"linear", "neighbor", "area", "lanczos", "spline"};
    for (size_t i = 0; flags && i < FF_ARRAY_ELEMS(kernels); i++)
        names_other_kernel |= strstr(flags, kernels[i]) != NULL;
    return status < 0 || names_other_kernel ? status : av_dict_set(settings, "interp_algo", "bicubic_sharp", 0);
}

/* On its way to packed RGB, swscale gives each pair of pixels one colour. A twin that follows is better off without. */
static bool halves_chroma(const AVFilterContext *stock, const AVDictionary *settings)
{
    Layout in;
    Layout out;
    layout_of(stock->inputs[0]->format, &in);
    layout_of(stock->outputs[0]->format, &out);
    const char *flags = setting(settings, "flags");
    return in.chroma_shift_x && out.rgb && out.components[0].step > 2 && out.depth == 8 &&
           !(flags && strstr(flags, "full_chroma_int")) && !twin_type(stock->outputs[0]->dst);
}

static int finish_in_rgb(AVFilterContext *scaler)
{
    AVFilterLink *link = scaler->outputs[0];
    char arguments[64];
    snprintf(arguments, sizeof(arguments), "flags=neighbor:format=%s",
             av_get_pix_fmt_name(stored_format(link->format)));
    AVFilterContext *converter;
    int status = create_our_filter(scaler->graph, registry_find("scale_cuvf"), "auto_rgb_cuvf", arguments, &converter);
    if (status >= 0)
        status = insert_filter(link, converter);
#if HAS_LINK_COLOUR
    link->colorspace = AVCOL_SPC_UNSPECIFIED;
    link->color_range = AVCOL_RANGE_UNSPECIFIED;
#endif
    return status;
}

int replace_scaler(AVFilterContext **stock, AVDictionary **settings, Reason *reason)
{
    /* This is the one 4:2:2 format that cuvf's frames can hold on every version. */
    const bool in_two_steps = halves_chroma(*stock, *settings);
    int status = adapt(*stock, in_two_steps ? AV_PIX_FMT_YUVA422P : (*stock)->outputs[0]->format, settings);
    if (status >= 0 && in_two_steps)
        status = av_dict_parse_string(settings, "in_chroma_loc=center:out_chroma_loc=center", "=", ":",
                                      AV_DICT_DONT_OVERWRITE);
    if (status >= 0)
        status = replace_with(stock, twin_type(*stock), *settings, reason);
    return status >= 0 && in_two_steps && !reason->text[0] ? finish_in_rgb(*stock) : status;
}
