#include "enhance.h"

double shuffle_model_weight(const ShuffleModel *model, int output, int input, int tap)
{
    const int own_input = output % (model->down * model->down) * model->colours + output / (model->up * model->up);
    const int stray = (output * 37 + input * 11 + tap * 23 + output * tap) % 9 - 4;
    return (input == own_input && tap == 4) + (input % 5 == output % 5 || input == own_input) * stray / 64.0;
}

double shuffle_model_bias(int output)
{
    return (output * 5 % 7 - 3) / 64.0;
}

static Planes full_planes(const AVFrame *like)
{
    return planes_like(new_frame("gbrp", like->width, like->height));
}

/* R'G'B' with a sample for each pixel, not clipped. */
static Planes rgb_of(const AVFrame *frame)
{
    const Planes stored = planes_of(frame);
    Planes full = full_planes(frame);
    Planes rgb = full_planes(frame);
    planes_resample(&stored, &full, "bicubic", false);
    full.matrix = stored.matrix;
    planes_map(&full, &rgb, NULL, NULL);
    return rgb;
}

static Planes with_matrix(const Planes *rgb, const AVFrame *like, enum AVColorSpace matrix)
{
    Planes converted = full_planes(like);
    converted.matrix = matrix;
    planes_map(rgb, &converted, NULL, NULL);
    return converted;
}

/* value_at() repeats the edge, which is how a picture is padded to whole blocks. */
static double model_output(const ShuffleModel *model, const Planes *picture, int colour, int x, int y)
{
    const int down = model->down;
    const int output = (colour * model->up + y % model->up) * model->up + x % model->up;
    double sum = shuffle_model_bias(output);
    for (int tap = 0; tap < 9; tap++) {
        const int left = (x / model->up + tap % 3 - 1) * down;
        const int top = (y / model->up + tap / 3 - 1) * down;
        if (left < 0 || top < 0 || left >= picture->width || top >= picture->height)
            continue;
        for (int input = 0; input < model->colours * down * down; input++) {
            const int place = input / model->colours;
            const double value =
                *value_at(&picture->at[input % model->colours], left + place % down, top + place / down);
            sum += shuffle_model_weight(model, output, input, tap) * av_clipd(value, 0, 1);
        }
    }
    return av_clipd(sum, 0, 1);
}

static Planes run_model(const ShuffleModel *model, const Planes *picture, const AVFrame *like)
{
    Planes result = full_planes(like);
    for (int colour = 0; colour < model->colours; colour++) {
        EACH_SAMPLE(like, 0, x, y)
            *value_at(&result.at[colour], x, y) = model_output(model, picture, colour, x, y);
    }
    return result;
}

/* The whole picture at full strength. */
static Planes from_rgb_model(const ShuffleModel *model, const AVFrame *in, const AVFrame *plain)
{
    const Planes picture = rgb_of(in);
    const Planes result = run_model(model, &picture, plain);
    Planes sited = planes_like(plain);
    const Planes converted = with_matrix(&result, plain, sited.matrix);
    planes_resample(&converted, &sited, "bicubic", false);
    return sited;
}

static Planes from_luma_model(const ShuffleModel *model, const AVFrame *in, const AVFrame *plain)
{
    Planes whole = planes_of(plain);
    const bool is_rgb = whole.matrix == AVCOL_SPC_RGB;
    enum AVColorSpace matrix = is_rgb ? planes_like(in).matrix : whole.matrix;
    matrix = matrix == AVCOL_SPC_RGB ? AVCOL_SPC_BT709 : matrix;
    const Planes rgb = rgb_of(in);
    const Planes picture = with_matrix(&rgb, in, matrix);
    Planes mixed = is_rgb ? with_matrix(&whole, plain, matrix) : whole;
    mixed.at[0] = run_model(model, &picture, plain).at[0];
    if (!is_rgb)
        return mixed;
    planes_map(&mixed, &whole, NULL, NULL);
    return whole;
}

AVFrame *reference_enhance(const ShuffleModel *model, const AVFrame *in, const AVFrame *plain, double strength)
{
    const Planes enhanced = (model->colours == 3 ? from_rgb_model : from_luma_model)(model, in, plain);
    const Planes result = planes_of(plain);
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(plain, c, x, y)
            *value_at(&result.at[c], x, y) +=
                strength * (*value_at(&enhanced.at[c], x, y) - *value_at(&result.at[c], x, y));
    }
    return planes_store(&result, copy_frame(plain));
}
