#include "layout.h"

#include <pthread.h>

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>

/* Each frame asks for these several times. */
static Layout layouts[MAX_FORMATS];

static bool is_addressable(const AVPixFmtDescriptor *descriptor)
{
    const uint64_t refused = AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                             AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT;
    if (!descriptor || descriptor->flags & refused || descriptor->nb_components == 2 || !descriptor->nb_components ||
        av_strstart(descriptor->name, "xyz", NULL) ||
        (descriptor->log2_chroma_w > 1 && !(descriptor->flags & AV_PIX_FMT_FLAG_PLANAR)))
        return false;
    const AVComponentDescriptor *first = &descriptor->comp[0];
    for (int i = 0; i < descriptor->nb_components; i++) {
        if (descriptor->comp[i].depth != first->depth || descriptor->comp[i].shift != first->shift)
            return false;
    }
    return first->depth >= 8 && first->depth + first->shift <= 16;
}

static void describe(const AVPixFmtDescriptor *descriptor, Layout *layout)
{
    *layout = (Layout){.depth = descriptor->comp[0].depth,
                       .shift = descriptor->comp[0].shift,
                       .bytes = descriptor->comp[0].depth > 8 ? 2 : 1,
                       .chroma_shift_x = descriptor->log2_chroma_w,
                       .chroma_shift_y = descriptor->log2_chroma_h,
                       .rgb = descriptor->flags & AV_PIX_FMT_FLAG_RGB,
                       .has_chroma = descriptor->nb_components >= 3,
                       .has_alpha = descriptor->nb_components == 4};
    int offsets = 0;
    for (int i = 0; i < descriptor->nb_components; i++) {
        layout->components[i].plane = descriptor->comp[i].plane;
        layout->components[i].offset = descriptor->comp[i].offset;
        layout->components[i].step = descriptor->comp[i].step;
        offsets += descriptor->comp[i].offset;
    }
    if (descriptor->nb_components == 3 && layout->components[0].step == 4 * layout->bytes) {
        layout->components[ALPHA].offset = (0 + 1 + 2 + 3) * layout->bytes - offsets;
        layout->components[ALPHA].step = layout->components[0].step;
    }
}

static void describe_all(void)
{
    for (int format = 0; format < MAX_FORMATS; format++) {
        if (is_addressable(av_pix_fmt_desc_get(format)))
            describe(av_pix_fmt_desc_get(format), &layouts[format]);
    }
}

bool layout_of(enum AVPixelFormat format, Layout *layout)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_all);
    *layout = format >= 0 && format < MAX_FORMATS ? layouts[format] : (Layout){0};
    return layout->depth;
}

bool is_plain_to_kernels(enum AVPixelFormat format)
{
    Layout layout;
    if (!layout_of(format, &layout) || !layout.has_chroma || has_rare_chroma(&layout) ||
        without_implied_range(format) != format)
        return false;
    const int step = layout.components[0].step;
    return step == layout.bytes || (layout.rgb && layout.bytes == 1 && step == 4);
}

bool is_rgb_format(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_RGB;
}

bool format_has_alpha(enum AVPixelFormat format)
{
    Layout layout;
    return layout_of(format, &layout) && layout.has_alpha;
}

bool layout_holds(const Layout *container, const Layout *content)
{
    return container->depth >= content->depth && container->has_alpha >= content->has_alpha &&
           (!content->has_chroma || (container->has_chroma && container->chroma_shift_x <= content->chroma_shift_x &&
                                     container->chroma_shift_y <= content->chroma_shift_y));
}

int plane_offset(const Layout *layout, int plane, int x)
{
    int offset = 0;
    for (int i = 0; i < 4; i++) {
        if (layout->components[i].step && layout->components[i].plane == plane)
            offset = (x >> (i == 1 || i == 2 ? layout->chroma_shift_x : 0)) * layout->components[i].step;
    }
    return offset;
}

enum AVPixelFormat without_implied_range(enum AVPixelFormat format)
{
    switch (format) {
    case AV_PIX_FMT_YUVJ420P:
        return AV_PIX_FMT_YUV420P;
    case AV_PIX_FMT_YUVJ422P:
        return AV_PIX_FMT_YUV422P;
    case AV_PIX_FMT_YUVJ444P:
        return AV_PIX_FMT_YUV444P;
    case AV_PIX_FMT_YUVJ411P:
        return AV_PIX_FMT_YUV411P;
    case AV_PIX_FMT_YUVJ440P:
        return AV_PIX_FMT_YUV440P;
    default:
        return format;
    }
}

bool implies_full_range(enum AVPixelFormat format)
{
    return is_rgb_format(format) || without_implied_range(format) != format;
}

enum AVPixelFormat next_addressable_format(enum AVPixelFormat after, Layout *layout)
{
    for (const AVPixFmtDescriptor *next = av_pix_fmt_desc_get(after); (next = av_pix_fmt_desc_next(next));) {
        if (layout_of(av_pix_fmt_desc_get_id(next), layout))
            return av_pix_fmt_desc_get_id(next);
    }
    return AV_PIX_FMT_NONE;
}

enum AVPixelFormat equivalent_format(const Layout *content, bool (*suits)(const Layout *layout))
{
    enum AVPixelFormat format = AV_PIX_FMT_NONE;
    for (Layout layout; (format = next_addressable_format(format, &layout)) != AV_PIX_FMT_NONE;) {
        if (layout.rgb == content->rgb && suits(&layout) && layout_holds(&layout, content) &&
            layout_holds(content, &layout))
            break;
    }
    return format;
}

enum AVPixelFormat deep_format(const Layout *layout, bool has_alpha)
{
    static const enum AVPixelFormat formats[2][3] = {
        {AV_PIX_FMT_YUV444P16, AV_PIX_FMT_YUV422P16, AV_PIX_FMT_P016},
        {AV_PIX_FMT_YUVA444P16, AV_PIX_FMT_YUVA422P16, AV_PIX_FMT_YUVA420P16}};
    return formats[has_alpha][layout->chroma_shift_x ? 1 + !!layout->chroma_shift_y : 0];
}

static bool is_planar_yuv(const Layout *layout)
{
    return !layout->rgb && !layout->shift && layout->components[0].step == layout->bytes &&
           layout->components[1].step == layout->bytes;
}

enum AVPixelFormat planar_equivalent(enum AVPixelFormat format)
{
    Layout layout;
    if (!layout_of(format, &layout) || layout.rgb || is_planar_yuv(&layout))
        return format;
    const enum AVPixelFormat planar = equivalent_format(&layout, is_planar_yuv);
    return planar == AV_PIX_FMT_NONE ? format : planar;
}

enum AVPixelFormat nearest_addressable_format(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *source = av_pix_fmt_desc_get(format);
    if (!source)
        return AV_PIX_FMT_YUV420P;
    const bool has_alpha = source->flags & AV_PIX_FMT_FLAG_ALPHA;
    enum AVPixelFormat best = AV_PIX_FMT_NONE;
    Layout layout;
    for (enum AVPixelFormat next = AV_PIX_FMT_NONE; (next = next_addressable_format(next, &layout)) != AV_PIX_FMT_NONE;)
        best = has_rare_chroma(&layout) ? best : av_find_best_pix_fmt_of_2(best, next, format, has_alpha, NULL);
    return best;
}
