#include "colour_steps.h"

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
        [COLOUR_OP_TONE_INTENSITY] = STEP_BANDS | STEP_UNBOUNDED,
        [COLOUR_OP_NEAREST] = STEP_READS_CUBE,
        [COLOUR_OP_TRILINEAR] = STEP_READS_CUBE,
        [COLOUR_OP_TETRAHEDRAL] = STEP_READS_CUBE,
        [COLOUR_OP_MEASURE] = STEP_MEASURES | STEP_UNBOUNDED,
    };
    return kind < FF_ARRAY_ELEMS(traits) ? traits[kind] : 0;
}

static int count_with(const ColourSteps *steps, enum ColourTraits trait)
{
    int count = 0;
    for (int i = 0; i < steps->count; i++)
        count += !!(colour_traits(steps->at[i].kind) & trait);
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

static Affine codes_of(const Video *video)
{
    const Image image = image_of(&(GpuPicture){.format = video->format}, video, 0, 0);
    return affine_then(matrix_or_bt2020(image.matrix), image_encoding(&image));
}

void colour_steps_to_codes(ColourSteps *steps, const Video *video)
{
    if (!steps->count)
        steps->first_codes = video_matrix(video);
    colour_steps_map(steps, codes_of(video));
}

void colour_steps_from_codes(ColourSteps *steps, const Video *video)
{
    colour_steps_map(steps, affine_inverse(codes_of(video)));
    steps->last_codes = video_matrix(video);
}

static bool understands(enum AVColorSpace tag, const ColourSteps *steps, enum AVColorSpace codes)
{
    Matrix matrix;
    return !steps->count || codes == tag || matrix_from_rgb(tag, &matrix);
}

int colour_steps_join(ColourSteps *steps, const Video *written, const Video *read, const ColourSteps *next)
{
    /* If a matrix cannot be converted, the passes stay apart, so that the error comes from the right filter. */
    if (steps->count + 2 + next->count > PASS_MAX_STEPS ||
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
    steps->transparency += next->transparency * (1 - steps->transparency);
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
