#include "colour_steps.h"

#include <libavutil/avassert.h>

#include "image.h"

void colour_steps_add(ColourSteps *steps, ColourStep step)
{
    ColourStep *last = steps->count ? &steps->at[steps->count - 1] : NULL;
    steps->last_codes = AVCOL_SPC_RGB;
    if (last && last->kind == COLOUR_OP_AFFINE && (step.kind == COLOUR_OP_AFFINE || step.kind == COLOUR_OP_CLIP)) {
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
    Affine levels = {0};
    for (int i = 0; i < 3; i++) {
        const Coding coding = image_coding(&image, i);
        levels.at[i][i] = coding.gain;
        levels.at[i][3] = coding.bias;
    }
    return affine_then(matrix_or_bt2020(image.matrix), levels);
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

bool colour_steps_need_dither(const ColourSteps *steps)
{
    for (int i = 0; i < steps->count; i++) {
        const enum ColourOpKind kind = steps->at[i].kind;
        if (kind == COLOUR_OP_TONE || (kind >= COLOUR_OP_TONE_EACH && kind <= COLOUR_OP_TONE_INTENSITY))
            return true;
    }
    return false;
}
