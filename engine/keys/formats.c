#include "formats.h"

#include <limits.h>
#include <string.h>

static bool is_packed_rgb(const Layout *layout)
{
    return layout->rgb && layout->bytes == 1 && layout->components[0].step == 4;
}

bool keys_take(const Layout *layout)
{
    const bool has_pairs =
        layout->chroma_shift_x && layout->components[0].step == layout->bytes && !layout->components[1].offset;
    return layout->has_chroma && (is_planar_or_grey(layout) || has_pairs || is_packed_rgb(layout));
}

static Layout layout_near(enum AVPixelFormat format)
{
    Layout layout;
    if (!layout_of(format, &layout))
        layout_of(nearest_addressable_format(format), &layout);
    return layout;
}

/* The shallowest format with these components and no less depth. It is planar, unless `wanted` is packed RGB. */
static enum AVPixelFormat format_like(const Layout *wanted)
{
    enum AVPixelFormat best = AV_PIX_FMT_NONE;
    int best_depth = INT_MAX;
    Layout own;
    for (enum AVPixelFormat next = AV_PIX_FMT_NONE; (next = next_addressable_format(next, &own)) != AV_PIX_FMT_NONE;) {
        const bool is_laid_out = is_packed_rgb(wanted)
                                     ? !memcmp(own.components, wanted->components, sizeof(own.components))
                                     : is_planar_or_grey(&own) && !own.shift;
        if (is_laid_out && own.rgb == wanted->rgb && own.has_chroma == wanted->has_chroma &&
            own.has_alpha == wanted->has_alpha && own.chroma_shift_x == wanted->chroma_shift_x &&
            own.chroma_shift_y == wanted->chroma_shift_y && own.depth >= wanted->depth && own.depth < best_depth) {
            best = next;
            best_depth = own.depth;
        }
    }
    return best;
}

/* Grey becomes 4:2:0, as it does in an upload. */
static Layout with_chroma(Layout layout)
{
    if (!layout.has_chroma)
        layout.chroma_shift_x = layout.chroma_shift_y = 1;
    layout.has_chroma = true;
    return layout;
}

enum AVPixelFormat format_for_keys(enum AVPixelFormat format)
{
    Layout layout;
    if (layout_of(format, &layout) && keys_take(&layout))
        return format;
    layout = with_chroma(layout_near(format));
    return format_like(&layout);
}

enum AVPixelFormat format_with_alpha(enum AVPixelFormat format)
{
    Layout layout = with_chroma(layout_near(format));
    layout.has_alpha = true;
    return format_like(&layout);
}

enum AVPixelFormat grey_format(enum AVPixelFormat format)
{
    return format_like(&(Layout){.depth = layout_near(format).depth});
}
