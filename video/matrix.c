#include "matrix.h"

#include <libavutil/csp.h>
#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/pixdesc.h>

Matrix matrix_diagonal(const double values[3])
{
    return (Matrix){{{values[0], 0, 0}, {0, values[1], 0}, {0, 0, values[2]}}};
}

void matrix_apply(const Matrix *matrix, const double in[3], double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = matrix->at[i][0] * in[0] + matrix->at[i][1] * in[1] + matrix->at[i][2] * in[2];
}

Matrix matrix_identity(void)
{
    return matrix_diagonal((const double[]){1, 1, 1});
}

Matrix matrix_product(Matrix left, Matrix right)
{
    Matrix product;
    for (int row = 0; row < 3; row++) {
        const double *weights = left.at[row];
        for (int i = 0; i < 3; i++)
            product.at[row][i] =
                weights[0] * right.at[0][i] + weights[1] * right.at[1][i] + weights[2] * right.at[2][i];
    }
    return product;
}

Matrix matrix_scaled(Matrix matrix, double gain)
{
    return matrix_product(matrix, matrix_diagonal((const double[]){gain, gain, gain}));
}

static void cross(const double a[3], const double b[3], double out[3])
{
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

Matrix matrix_inverse(Matrix matrix)
{
    double cofactors[3][3];
    cross(matrix.at[1], matrix.at[2], cofactors[0]);
    cross(matrix.at[2], matrix.at[0], cofactors[1]);
    cross(matrix.at[0], matrix.at[1], cofactors[2]);
    const double *top = matrix.at[0];
    const double determinant = top[0] * cofactors[0][0] + top[1] * cofactors[0][1] + top[2] * cofactors[0][2];
    Matrix inverse;
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++)
            inverse.at[row][i] = cofactors[i][row] / determinant;
    }
    return inverse;
}

bool matrix_from_rgb(enum AVColorSpace tag, Matrix *matrix)
{
    if (tag == AVCOL_SPC_RGB) {
        *matrix = matrix_identity();
        return true;
    }
    if (tag == AVCOL_SPC_YCGCO) {
        *matrix = (Matrix){{{0.25, 0.5, 0.25}, {-0.25, 0.5, -0.25}, {0.5, 0, -0.5}}};
        return true;
    }
    const AVLumaCoefficients *luma = av_csp_luma_coeffs_from_avcsp(tag);
    if (!luma || tag == AVCOL_SPC_BT2020_CL)
        return false;
    const double red = av_q2d(luma->cr);
    const double blue = av_q2d(luma->cb);
    const double green = 1 - red - blue;
    *matrix = (Matrix){{{red, green, blue},
                        {red / (2 * blue - 2), green / (2 * blue - 2), 0.5},
                        {0.5, green / (2 * red - 2), blue / (2 * red - 2)}}};
    return true;
}

int matrix_between(enum AVColorSpace from, enum AVColorSpace to, Matrix *matrix, void *log)
{
    Matrix source;
    Matrix target;
    *matrix = matrix_identity();
    if (from == to)
        return 0;
    const bool knows_source = matrix_from_rgb(from, &source);
    if (knows_source && matrix_from_rgb(to, &target)) {
        *matrix = matrix_product(target, matrix_inverse(source));
        return 0;
    }
    const char *name = av_color_space_name(knows_source ? to : from);
    av_log(log, AV_LOG_ERROR, "Cannot convert the colour space '%s'. If the tag is wrong, correct it with setparams.\n",
           name ? name : "invalid");
    return AVERROR(EINVAL);
}

static void chromaticity(AVCIExy point, double xyz[3])
{
    xyz[0] = av_q2d(point.x);
    xyz[1] = av_q2d(point.y);
    xyz[2] = 1 - xyz[0] - xyz[1];
}

static void unit_luminance(AVCIExy point, double xyz[3])
{
    chromaticity(point, xyz);
    xyz[0] /= xyz[1];
    xyz[2] /= xyz[1];
    xyz[1] = 1;
}

static Matrix adapt_to_d65(const double white[3], Adaptation adaptation)
{
    static const Matrix responses[] = {
        [ADAPT_BRADFORD] = {{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}},
        [ADAPT_VON_KRIES] = {{{0.40024, 0.7076, -0.08081}, {-0.2263, 1.16532, 0.0457}, {0, 0, 0.91822}}}};
    double d65[3];
    unit_luminance(av_csp_primaries_desc_from_id(AVCOL_PRI_BT709)->wp, d65);
    if (adaptation == ADAPT_NONE || (white[0] == d65[0] && white[2] == d65[2]))
        return matrix_identity();
    const Matrix cones = responses[adaptation];
    double from[3];
    double to[3];
    matrix_apply(&cones, white, from);
    matrix_apply(&cones, d65, to);
    const Matrix gains = matrix_diagonal((const double[]){to[0] / from[0], to[1] / from[1], to[2] / from[2]});
    return matrix_product(matrix_inverse(cones), matrix_product(gains, cones));
}

static bool to_xyz(enum AVColorPrimaries primaries, Adaptation adaptation, Matrix *matrix)
{
    const AVColorPrimariesDesc *described = av_csp_primaries_desc_from_id(primaries);
    if (!described)
        return false;
    const AVCIExy corners[] = {described->prim.r, described->prim.g, described->prim.b};
    Matrix directions;
    for (int i = 0; i < 3; i++) {
        double xyz[3];
        chromaticity(corners[i], xyz);
        for (int row = 0; row < 3; row++)
            directions.at[row][i] = xyz[row];
    }
    double white[3];
    double amounts[3];
    unit_luminance(described->wp, white);
    const Matrix inverse = matrix_inverse(directions);
    matrix_apply(&inverse, white, amounts);
    *matrix = matrix_product(adapt_to_d65(white, adaptation), matrix_product(directions, matrix_diagonal(amounts)));
    return true;
}

bool matrix_to_xyz(enum AVColorPrimaries primaries, Matrix *matrix)
{
    return to_xyz(primaries, ADAPT_BRADFORD, matrix);
}

Matrix matrix_between_primaries(enum AVColorPrimaries from, enum AVColorPrimaries to, Adaptation adaptation)
{
    Matrix source = matrix_identity();
    Matrix target = source;
    to_xyz(from, adaptation, &source);
    to_xyz(to, adaptation, &target);
    return matrix_product(matrix_inverse(target), source);
}

Matrix matrix_to_lms(void)
{
    return matrix_scaled((Matrix){{{1688, 2146, 262}, {683, 2951, 462}, {99, 309, 3688}}}, 1.0 / 4096);
}

Matrix matrix_to_ictcp(void)
{
    return matrix_scaled((Matrix){{{2048, 2048, 0}, {6610, -13613, 7003}, {17933, -17390, -543}}}, 1.0 / 4096);
}
