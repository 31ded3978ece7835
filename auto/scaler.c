#include "scaler.h"

#include <string.h>

#include <libavutil/pixdesc.h>

#include "engine/importer.h"
#include "plugin/registry.h"
#include "plugin/relink.h"
#include "plugin/stock.h"
#include "settings.h"

static int set_default(AVDictionary **settings, const char *name, const char *value)
{
    return av_dict_set(settings, name, value, AV_DICT_DONT_OVERWRITE);
}

static bool has_flag(const AVDictionary *settings, const char *name)
{
    const char *flags = setting(settings, setting(settings, "flags") ? "flags" : "sws_flags");
    return flags && strstr(flags, name);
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

    bool names_other_kernel = false;
    static const char *const kernels[] = {"linear", "neighbor", "area", "lanczos", "spline"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(kernels); i++)
        names_other_kernel |= has_flag(*settings, kernels[i]);
    return status < 0 || names_other_kernel ? status : av_dict_set(settings, "interp_algo", "bicubic_sharp", 0);
}

/* On its way to packed RGB, swscale gives each pair of pixels one colour. A twin that follows is better off without. */
static bool halves_chroma(const AVFilterContext *stock, const AVDictionary *settings)
{
    Layout in;
    Layout out;
    layout_of(stock->inputs[0]->format, &in);
    layout_of(stock->outputs[0]->format, &out);
    return in.chroma_shift_x && out.rgb && out.components[0].step > 2 && out.depth == 8 &&
           !has_flag(settings, "full_chroma_int") && !twin_type(stock->outputs[0]->dst);
}

static bool is_unset_or(const AVDictionary *settings, const char *name, const char *value)
{
    return !setting(settings, name) || !strcmp(setting(settings, name), value);
}

/* Only a command could make it resize later. */
static bool always_keeps_size(const AVFilterContext *stock, const AVDictionary *settings)
{
    for (unsigned i = 0; i < stock->graph->nb_filters; i++) {
        if (is_stock_filter(stock->graph->filters[i], "sendcmd") || is_stock_filter(stock->graph->filters[i], "zmq"))
            return false;
    }
    return is_unset_or(settings, "w", "iw") && is_unset_or(settings, "h", "ih") &&
           !setting(settings, "force_original_aspect_ratio") && !setting(settings, "reset_sar");
}

/* At an unchanged size swscale has a shortcut for these formats, which repeats chroma rather than filter it. */
static bool may_repeat_chroma(const AVFilterContext *stock, const AVDictionary *settings)
{
    const enum AVPixelFormat format = without_implied_range(stock->inputs[0]->format);
    return always_keeps_size(stock, settings) && !has_flag(settings, "accurate_rnd") &&
           (format == AV_PIX_FMT_YUV420P || format == AV_PIX_FMT_YUVA420P || format == AV_PIX_FMT_YUV422P);
}

static int configure_as_usual(AVFilterLink *link)
{
    return registry_find("scale_cuvf")->output.configure(link);
}

static int configure_again(AVFilterLink *link, const char *options)
{
    Filter *scaler = our_filter(link->src);
    int status = av_set_options_string(scaler, options, "=", ":");
    if (status >= 0)
        status = scaler->type->ops->init(scaler);
    return status < 0 ? status : configure_as_usual(link);
}

/* swscale's choice depends on the size, which is known only now: at an odd width each pixel has its own colour. */
static int configure_pairs(AVFilterLink *link)
{
    const int status = configure_as_usual(link);
    return status >= 0 && link->w % 2 ? configure_again(link, "format=yuva444p") : status;
}

/* Left siting picks out the original samples, also where 4:2:2 is stored as 4:4:4. */
static int configure_shortcut(AVFilterLink *link)
{
    if (link->src->inputs[0]->h % 2)
        return configure_pairs(link);
    return configure_again(link, "flags=:interp_algo=nearest:in_chroma_loc=left:out_chroma_loc=left");
}

static int finish_in_rgb(AVFilterContext *scaler, bool may_repeat)
{
    /* Each instance has its own copy of its pads. */
    ((PrivatePad *)scaler->output_pads)->configure = may_repeat ? configure_shortcut : configure_pairs;

    AVFilterLink *link = scaler->outputs[0];
    char arguments[96];
    snprintf(arguments, sizeof(arguments), "flags=neighbor:in_chroma_loc=center:format=%s",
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
    const bool may_repeat = may_repeat_chroma(*stock, *settings);
    int status = adapt(*stock, in_two_steps ? AV_PIX_FMT_YUVA422P : (*stock)->outputs[0]->format, settings);
    if (status >= 0 && in_two_steps)
        status = av_dict_parse_string(settings, "in_chroma_loc=center:out_chroma_loc=center", "=", ":",
                                      AV_DICT_DONT_OVERWRITE);
    if (status >= 0)
        status = replace_with(stock, twin_type(*stock), *settings, reason);
    return status >= 0 && in_two_steps && !reason->text[0] ? finish_in_rgb(*stock, may_repeat) : status;
}
