#include "colour_steps.h"

#include <stdatomic.h>
#include <string.h>

#include <libavutil/avassert.h>

#include "image.h"

unsigned colour_traits(enum ColourOpKind kind)
{
    static const unsigned traits[] = {
        [COLOUR_OP_AFFINE] = STEP_IS_MAP | STEP_ADJUSTS_LEVELS | STEP_UNBOUNDED,
        [COLOUR_OP_CLIP] = STEP_IS_MAP | STEP_ADJUSTS_LEVELS,
        [COLOUR_OP_LUMA_GAIN] = STEP_UNBOUNDED,
        [COLOUR_OP_INTO_GAMUT] = STEP_UNBOUNDED,
        [COLOUR_OP_DESATURATE] = STEP_UNBOUNDED,
        [COLOUR_OP_TONE] = STEP_BANDS,
        [COLOUR_OP_GAMMA] = STEP_ADJUSTS_LEVELS,
        [COLOUR_OP_TONE_EACH] = STEP_BANDS,
        [COLOUR_OP_TONE_LUMA] = STEP_BANDS | STEP_UNBOUNDED,
        [COLOUR_OP_TONE_INTENSITY] = STEP_BANDS,
        [COLOUR_OP_NEAREST] = STEP_READS_CUBE,
        [COLOUR_OP_TRILINEAR] = STEP_READS_CUBE,
        [COLOUR_OP_TETRAHEDRAL] = STEP_READS_CUBE,
        [COLOUR_OP_RESHAPE] = STEP_RESHAPES,
        [COLOUR_OP_MEASURE] = STEP_MEASURES | STEP_UNBOUNDED,
        [COLOUR_OP_BALANCE] = STEP_GRADES,
        [COLOUR_OP_VIBRANCE] = STEP_GRADES,
        [COLOUR_OP_MIX] = STEP_GRADES,
        [COLOUR_OP_MORE_VALUES] = STEP_GRADES,
        [COLOUR_OP_TABLE] = STEP_GRADES | STEP_ADJUSTS_LEVELS,
        [COLOUR_OP_VIGNETTE] = STEP_GRADES | STEP_ADJUSTS_LEVELS,
        [COLOUR_OP_GRAIN] = STEP_GRADES | STEP_ADJUSTS_LEVELS,
        [COLOUR_OP_ALPHA_LEVELS] = STEP_GRADES | STEP_ADJUSTS_LEVELS | STEP_ON_ALPHA,
        [COLOUR_OP_ALPHA_TABLE] = STEP_GRADES | STEP_ADJUSTS_LEVELS | STEP_ON_ALPHA,
        [COLOUR_OP_ALPHA_GRAIN] = STEP_GRADES | STEP_ADJUSTS_LEVELS | STEP_ON_ALPHA,
    };
    return kind < FF_ARRAY_ELEMS(traits) ? traits[kind] : 0;
}

static int count_with(const ColourSteps *steps, enum ColourTraits trait)
{
    int count = 0;
    for (int i = 0; i < steps->count; i++)
        count += !!((colour_traits(steps->at[i].kind) | steps->at[i].traits) & trait);
    return count;
}

void colour_steps_add(ColourSteps *steps, ColourStep step)
{
    ColourStep *last = steps->count ? &steps->at[steps->count - 1] : NULL;
    steps->last_codes = AVCOL_SPC_RGB;
    if (last && last->kind == COLOUR_OP_AFFINE && colour_traits(step.kind) & STEP_IS_MAP) {
        last->kind = step.kind;
        last->map = affine_then(last->map, step.map);
        return;
    }
    av_assert0(steps->count < PASS_MAX_STEPS);
    steps->at[steps->count++] = step;
}

void colour_steps_map(ColourSteps *steps, Affine map)
{
    colour_steps_add(steps, (ColourStep){COLOUR_OP_AFFINE, .map = map});
}

void colour_steps_clip(ColourSteps *steps)
{
    colour_steps_add(steps, (ColourStep){COLOUR_OP_CLIP, .map = affine_scaling(1, 0)});
}

Affine matrix_or_bt2020(enum AVColorSpace tag)
{
    Matrix matrix;
    if (!matrix_from_rgb(tag, &matrix))
        matrix_from_rgb(AVCOL_SPC_BT2020_NCL, &matrix);
    return affine_of(matrix);
}

Affine colour_codes_of(const Video *video)
{
    const Image image = image_of(&(GpuPicture){.format = video->format}, video, 0, 0);
    return affine_then(matrix_or_bt2020(image.matrix), image_encoding(&image));
}

void colour_steps_to_codes(ColourSteps *steps, const Video *video)
{
    if (!steps->count)
        steps->first_codes = video_matrix(video);
    colour_steps_map(steps, colour_codes_of(video));
}

void colour_steps_from_codes(ColourSteps *steps, const Video *video)
{
    colour_steps_map(steps, affine_inverse(colour_codes_of(video)));
    steps->last_codes = video_matrix(video);
}

void colour_steps_on_codes(ColourSteps *steps, const Video *video, ColourStep step)
{
    colour_steps_to_codes(steps, video);
    colour_steps_clip(steps);
    colour_steps_add(steps, step);
    colour_steps_from_codes(steps, video);
}

void colour_steps_level_alpha(ColourSteps *steps, const Video *video, double gain, double bias)
{
    Layout layout;
    if (layout_of(video->format, &layout) && layout.has_alpha && (gain != 1 || bias != 0))
        colour_steps_on_codes(steps, video, (ColourStep){COLOUR_OP_ALPHA_LEVELS, .values = {gain, bias}});
}

AVBufferRef *ready_table_alloc(size_t size)
{
    /* An address would not do, since a command may put a new table where the old one was. */
    static atomic_llong serial;
    AVBufferRef *buffer = av_buffer_allocz(sizeof(ReadyTable) + size);
    if (buffer)
        *(ReadyTable *)buffer->data = (ReadyTable){++serial, size};
    return buffer;
}

static void copy_ready_table(const ColourTable *table, const void *source, void *data)
{
    memcpy(data, ((const ReadyTable *)source)->data, table->size);
}

ColourStep ready_table_step(enum ColourOpKind kind, int count, AVBufferRef *table)
{
    const ReadyTable *ready = (const ReadyTable *)table->data;
    return (ColourStep){kind, count, .table = {copy_ready_table, ready->size, ready->serial}, .source = table};
}

/* No kernel both reshapes and grades, and the one that measures does not grade what it reads. */
static bool fit_one_kernel(const ColourSteps *steps, const ColourSteps *next)
{
    return !(count_with(steps, STEP_GRADES) && count_with(next, STEP_RESHAPES) + count_with(next, STEP_MEASURES)) &&
           !(count_with(steps, STEP_RESHAPES) && count_with(next, STEP_GRADES));
}

static bool understands(enum AVColorSpace tag, const ColourSteps *steps, enum AVColorSpace codes)
{
    Matrix matrix;
    return !steps->count || codes == tag || matrix_from_rgb(tag, &matrix);
}

int colour_steps_join(ColourSteps *steps, const Video *written, const Video *read, const ColourSteps *next)
{
    /* If a matrix cannot be converted, the passes stay apart, so that the error comes from the right filter. */
    if (steps->count + 2 + next->count > PASS_MAX_STEPS || !fit_one_kernel(steps, next) ||
        !understands(video_matrix(written), steps, steps->last_codes) ||
        !understands(video_matrix(read), next, next->first_codes))
        return AVERROR(ENOSPC);
    colour_steps_to_codes(steps, written);
    colour_steps_clip(steps);
    colour_steps_from_codes(steps, read);
    for (int i = 0; i < next->count; i++)
        colour_steps_add(steps, next->at[i]);
    if (next->count)
        steps->last_codes = next->last_codes;
    steps->repeats_chroma |= next->repeats_chroma;
    return 0;
}

bool colour_steps_any(const ColourSteps *steps, enum ColourTraits trait)
{
    return count_with(steps, trait) > 0;
}

bool colour_steps_all(const ColourSteps *steps, enum ColourTraits trait)
{
    return count_with(steps, trait) == steps->count;
}
