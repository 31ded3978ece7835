#include "merge.h"

#include <string.h>

#include <libavutil/common.h>

#include "image.h"

/* Two passes, and what lies between them. */
typedef struct Pair {
    const Pass *first, *second;
    PassWork first_work, second_work;
    Layout between;
    bool reinterprets; /* the second takes the samples for another matrix or range than the first wrote */
} Pair;

/* One pass carries alpha from end to end, or makes it opaque. */
static bool alpha_survives(const Pair *pair)
{
    return !format_has_alpha(pair->second->out.format) ||
           (pair->between.has_alpha && format_has_alpha(pair->first->in.format));
}

/* Takes the second's area along one axis back through the first's turn. Planes are mirrored each on its own. */
static void map_area(const Pair *pair, bool down, Pass *merged)
{
    const Pass *first = pair->first;
    const Pass *second = pair->second;
    const int whole = down ? first->out.height : first->out.width;
    const int length = down ? second->in.height : second->in.width;
    const int block = 1 << (down ? pair->between.chroma_shift_y : pair->between.chroma_shift_x);
    int luma = down ? second->top : second->left;
    int chroma = luma + (down ? second->chroma_offset_y : second->chroma_offset_x);
    if (first->orientation & (down ? MIRROR_Y : MIRROR_X)) {
        luma = whole - luma - length;
        chroma = FFALIGN(whole, block) - chroma - FFALIGN(length, block);
    }
    if (down != !!(first->orientation & TRANSPOSE)) {
        merged->in.height = length;
        merged->top = first->top + luma;
        merged->chroma_offset_y = first->chroma_offset_y + chroma - luma;
    } else {
        merged->in.width = length;
        merged->left = first->left + luma;
        merged->chroma_offset_x = first->chroma_offset_x + chroma - luma;
    }
}

/* The first pass changes no value, so the second can read its input instead. */
static bool read_through_first(const Pair *pair, Pass *merged)
{
    const Pass *first = pair->first;
    const Pass *second = pair->second;
    const bool resites =
        second->orientation & TRANSPOSE && pair->between.chroma_shift_x != pair->between.chroma_shift_y;
    if ((first->orientation && resites) || (pair->first_work.repacks && pair->reinterprets))
        return false;
    pass_assign(merged, second);
    merged->in.format = first->in.format;
    merged->in.matrix = video_matrix(&second->in);
    merged->in.range = video_is_full_range(&second->in) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    map_area(pair, false, merged);
    map_area(pair, true, merged);
    merged->orientation = orientation_then(first->orientation, second->orientation);
    return true;
}

/* A crop after a resize only leaves samples unwritten. After colour steps it would change those at its edges, which
 * look at their neighbours' chroma. */
static bool trim_by_second(const Pair *pair, Pass *merged)
{
    const Pass *first = pair->first;
    const Pass *second = pair->second;
    const Margins cut = {second->left, second->top, first->out.width - second->left - second->in.width,
                         first->out.height - second->top - second->in.height};
    if (margins_empty(&cut))
        return true;
    merged->trim.left += cut.left;
    merged->trim.top += cut.top;
    merged->trim.right += cut.right;
    merged->trim.bottom += cut.bottom;
    return pair->first_work.resizes && !pair->first_work.colours && !first->by_field && margins_empty(&first->bars) &&
           !second->chroma_offset_x && !second->chroma_offset_y;
}

/* Whether one pass would clip values at another point than the picture between does, with no step to put it right. */
static bool loses_clipping(const Pair *pair)
{
    const Pass *second = pair->second;
    const PassWork *work = &pair->first_work;
    if (second->steps.count || pair->first->steps.count)
        return work->recodes && work->resamples && !work->colours;
    if (work->recodes || pair->reinterprets || video_matrix(&second->in) == AVCOL_SPC_RGB)
        return true;
    /* A new matrix gets the resampled picture clipped, and full range clips more than limited range has. */
    return !pair->second_work.colours && !video_is_full_range(&second->out);
}

static bool add_colours_of_second(const Pair *pair, Pass *merged)
{
    const Pass *first = pair->first;
    const Pass *second = pair->second;
    if (!margins_empty(&first->bars) || loses_clipping(pair))
        return false;
    if (first->by_field != second->by_field && pass_mixes_rows(second, &pair->second_work)) {
        if (pass_mixes_rows(first, &pair->first_work))
            return false;
        merged->by_field = second->by_field;
    }
    if (first->steps.count || pair->first_work.recodes || pair->reinterprets)
        return colour_steps_join(&merged->steps, &first->out, &second->in, &second->steps) >= 0;
    merged->steps = second->steps;
    return true;
}

/* A twin takes chroma for centred, whatever the pass before it wrote. */
static bool agree_on_siting(const Pair *pair)
{
    const enum AVChromaLocation written = pair->first->out.siting;
    const enum AVChromaLocation read = pair->second->in.siting;
    return !pair->between.chroma_shift_x ||
           (site_across(written) == site_across(read) && site_down(written) == site_down(read));
}

/* The second pass leaves every sample on its site, so the first can write its output instead. */
static bool write_through_second(const Pair *pair, Pass *merged)
{
    const Pass *first = pair->first;
    const Pass *second = pair->second;
    if (second->orientation || pair->second_work.resamples || !agree_on_siting(pair))
        return false;
    pass_assign(merged, first);
    merged->out = second->out;
    if (!margins_empty(&first->bars)) {
        /* These decide the bars' colour. */
        if (!margins_empty(&second->bars) || first->out.transfer != second->out.transfer ||
            first->out.primaries != second->out.primaries)
            return false;
    } else {
        merged->bars = second->bars;
        merged->bars_as_stock = second->bars_as_stock;
        memcpy(merged->bar_colour, second->bar_colour, sizeof(merged->bar_colour));
    }
    const bool recolours = pair->second_work.colours || pair->second_work.recodes || pair->reinterprets;
    return trim_by_second(pair, merged) && (!recolours || add_colours_of_second(pair, merged));
}

/* Beside such a bar, kernels other than the move stage's store sample by sample. Unless they have much else to do,
 * that costs more than a pass for the bars alone. */
static bool bar_slows_stores(const Pass *pass, const PassWork *work)
{
    if (pass_only_moves(work) || work->turns_last || !colour_steps_all(&pass->steps, STEP_ADJUSTS_LEVELS))
        return false;
    Layout layout;
    layout_of(pass->out.format, &layout);
    const int store = work->resizes && !work->colours ? RESAMPLE_GROUP * layout.bytes : VECTOR_ALIGNMENT;
    return (plane_offset(&layout, 0, pass->bars.left) | plane_offset(&layout, 1, pass->bars.left)) % store;
}

static bool shifts_chroma(const Pass *pass)
{
    return pass->in_shift.x != 0 || pass->in_shift.y != 0 || pass->out_shift.x != 0 || pass->out_shift.y != 0;
}

bool pass_merge(const Pass *first, Pass *second)
{
    if (shifts_chroma(first) || shifts_chroma(second))
        return false;
    Pair pair = {first, second, pass_work(first), pass_work(second),
                 .reinterprets = video_matrix(&first->out) != video_matrix(&second->in) ||
                                 video_is_full_range(&first->out) != video_is_full_range(&second->in)};
    layout_of(first->out.format, &pair.between);
    const PassWork *work = &pair.first_work;
    const bool keeps_values = !work->resamples && !work->colours && !work->recodes && margins_empty(&first->bars);

    Pass merged;
    if (!alpha_survives(&pair) || !(keeps_values ? read_through_first : write_through_second)(&pair, &merged))
        return false;
    /* Turning the large picture would cost more than a frame between saves. */
    const PassWork merged_work = pass_work(&merged);
    if ((work->turns_last && !merged_work.turns_last) || bar_slows_stores(&merged, &merged_work))
        return false;
    merged.dither = (first->dither || !work->dithers) && (second->dither || !pair.second_work.dithers);
    pass_assign(second, &merged);
    return true;
}
