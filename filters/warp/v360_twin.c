/* v360_cuvf in the place of the stock filter. */
#include "v360.h"

/* The stock filter then reads or writes past the end of its chroma. */
static bool splits_chroma(const Swap *swap, const char *option, const LinkInfo *link)
{
    Layout layout;
    return layout_of(link->format, &layout) &&
           ((setting_is(&swap->settings, option, "sbs") && link->width / 2 % (1 << layout.chroma_shift_x)) ||
            (setting_is(&swap->settings, option, "tb") && link->height / 2 % (1 << layout.chroma_shift_y)));
}

static int adapt(Swap *swap)
{
    const StockSettings *settings = &swap->settings;
    if (!setting_is(settings, "out_stereo", "2d") &&
        (splits_chroma(swap, "in_stereo", swap->inputs) || splits_chroma(swap, "out_stereo", &swap->output)))
        return swap_refuse(swap, "an eye that starts between chroma samples");
    /* Under its mask, the stock filter repeats such a picture all round. */
    if (setting_given(settings, "alpha_mask") && setting_is(settings, "input", "e,equirect") &&
        (setting_given(settings, "ih_fov") || setting_given(settings, "iv_fov") || setting_given(settings, "id_fov")))
        return swap_refuse(swap, "alpha_mask on part of an equirect");
    return 0;
}

const Twin v360_twin = {"v360", &v360_filter.type, 0, adapt};
