#include "colour.h"

#include <libavutil/bprint.h>

#include "tonemap.h"

static double determinant(const double a[3], const double b[3], const double c[3])
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

static void multiply(const double rows[3][3], double vector[3])
{
    const double in[] = {vector[0], vector[1], vector[2]};
    for (int i = 0; i < 3; i++)
        vector[i] = rows[i][0] * in[0] + rows[i][1] * in[1] + rows[i][2] * in[2];
}

/* Undoes multiply(), by Cramer's rule. */
static void divide(const double rows[3][3], double vector[3])
{
    const double in[] = {vector[0], vector[1], vector[2]};
    for (int i = 0; i < 3; i++) {
        double changed[3][3];
        for (int k = 0; k < 9; k++)
            changed[k / 3][k % 3] = k % 3 == i ? in[k / 3] : rows[k / 3][k % 3];
        vector[i] = determinant(changed[0], changed[1], changed[2]) / determinant(rows[0], rows[1], rows[2]);
    }
}

/* H.273, table 2, by the method of SMPTE RP 177. */
static void describe_primaries(enum AVColorPrimaries primaries, double to_xyz[3][3], double white[3])
{
    static const double points[][8] = {[AVCOL_PRI_BT709] = {0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329},
                                       [AVCOL_PRI_BT470M] = {0.67, 0.33, 0.21, 0.71, 0.14, 0.08, 0.31, 0.316},
                                       [AVCOL_PRI_BT470BG] = {0.64, 0.33, 0.29, 0.6, 0.15, 0.06, 0.3127, 0.329},
                                       [AVCOL_PRI_SMPTE170M] = {0.63, 0.34, 0.31, 0.595, 0.155, 0.07, 0.3127, 0.329},
                                       [AVCOL_PRI_BT2020] = {0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329},
                                       [AVCOL_PRI_SMPTE431] = {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351},
                                       [AVCOL_PRI_SMPTE432] = {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329}};
    const double *p = points[primaries];
    const double corners[3][3] = {
        {p[0], p[2], p[4]}, {p[1], p[3], p[5]}, {1 - p[0] - p[1], 1 - p[2] - p[3], 1 - p[4] - p[5]}};
    double amounts[] = {p[6] / p[7], 1, (1 - p[6] - p[7]) / p[7]};
    memcpy(white, amounts, sizeof(amounts));
    divide(corners, amounts);
    for (int i = 0; i < 9; i++)
        to_xyz[i / 3][i % 3] = corners[i / 3][i % 3] * amounts[i % 3];
}

void reference_change_primaries(enum AVColorPrimaries from, enum AVColorPrimaries to, double light[3])
{
    static const double bradford[3][3] = {
        {0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}};
    double matrices[2][3][3];
    double whites[2][3];
    if (from == to)
        return;
    for (int i = 0; i < 2; i++) {
        describe_primaries(i ? to : from, matrices[i], whites[i]);
        multiply(bradford, whites[i]);
    }
    multiply((const double(*)[3])matrices[0], light);
    multiply(bradford, light);
    for (int i = 0; i < 3; i++)
        light[i] *= whites[1][i] / whites[0][i];
    divide(bradford, light);
    divide((const double(*)[3])matrices[1], light);
}

static double gamma_of(enum AVColorTransferCharacteristic transfer)
{
    return transfer == AVCOL_TRC_LINEAR    ? 1
           : transfer == AVCOL_TRC_GAMMA22 ? 2.2
           : transfer == AVCOL_TRC_GAMMA28 ? 2.8
                                           : 2.4;
}

static double bt2020_luminance(const double rgb[3])
{
    return 0.2627 * rgb[0] + 0.6780 * rgb[1] + 0.0593 * rgb[2];
}

/* BT.2100, tables 4 and 5; IEC 61966-2-1; BT.1886 with a black of 0. */
void reference_to_nits(Space space, double rgb[3])
{
    for (int i = 0; i < 3; i++) {
        const double e = av_clipd(rgb[i], 0, 1);
        if (space.transfer == AVCOL_TRC_SMPTE2084)
            rgb[i] = reference_pq_nits(e);
        else if (space.transfer == AVCOL_TRC_ARIB_STD_B67)
            rgb[i] = e <= 0.5 ? e * e / 3 : (exp((e - 0.55991073) / 0.17883277) + 0.28466892) / 12;
        else if (space.transfer == AVCOL_TRC_IEC61966_2_1)
            rgb[i] = 203 * (e <= 0.04045 ? e / 12.92 : pow((e + 0.055) / 1.055, 2.4));
        else
            rgb[i] = 203 * pow(e, gamma_of(space.transfer));
    }
    const double scene_luminance = bt2020_luminance(rgb);
    for (int i = 0; space.transfer == AVCOL_TRC_ARIB_STD_B67 && i < 3; i++)
        rgb[i] *= 1000 * pow(scene_luminance, 0.2);
}

void reference_from_nits(Space space, double rgb[3])
{
    const bool is_hlg = space.transfer == AVCOL_TRC_ARIB_STD_B67;
    for (int i = 0; i < 3; i++)
        rgb[i] = av_clipd(rgb[i] / (space.transfer == AVCOL_TRC_SMPTE2084 ? 10000 : is_hlg ? 1000 : 203), 0, 1);
    const double luminance = bt2020_luminance(rgb);
    for (int i = 0; i < 3; i++) {
        const double x = is_hlg && luminance > 0 ? fmin(rgb[i] * pow(luminance, -0.2 / 1.2), 1) : rgb[i];
        if (space.transfer == AVCOL_TRC_SMPTE2084)
            rgb[i] = reference_pq_signal(10000 * x);
        else if (is_hlg)
            rgb[i] = x <= 1.0 / 12 ? sqrt(3 * x) : 0.17883277 * log(12 * x - 0.28466892) + 0.55991073;
        else if (space.transfer == AVCOL_TRC_IEC61966_2_1)
            rgb[i] = x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
        else
            rgb[i] = pow(x, 1 / gamma_of(space.transfer));
    }
}

void reference_convert(const void *spaces, double rgb[3])
{
    const Space *space = spaces;
    reference_to_nits(space[0], rgb);
    reference_change_primaries(space[0].primaries, space[1].primaries, rgb);
    reference_from_nits(space[1], rgb);
}

static const double to_lms[3][3] = {{0.412109375, 0.52392578125, 0.06396484375},
                                    {0.166748046875, 0.720458984375, 0.11279296875},
                                    {0.024169921875, 0.075439453125, 0.900390625}};
static const double to_ictcp[3][3] = {
    {0.5, 0.5, 0}, {1.61376953125, -3.323486328125, 1.709716796875}, {4.378173828125, -4.24560546875, -0.132568359375}};
static const Space pq = {AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084};

void reference_to_ictcp(double pixel[3])
{
    multiply(to_lms, pixel);
    reference_from_nits(pq, pixel);
    multiply(to_ictcp, pixel);
}

void reference_from_ictcp(double pixel[3])
{
    divide(to_ictcp, pixel);
    reference_to_nits(pq, pixel);
    divide(to_lms, pixel);
}

static void ictcp_at(const AVFrame *frame, const Planes *planes, int x, int y, double pixel[3])
{
    for (int i = 0; i < 3; i++)
        pixel[i] = *value_at(&planes->at[i], x / planes->at[i].block_x, y / planes->at[i].block_y);
    ycbcr_to_rgb(planes->matrix, pixel);
    reference_to_nits((Space){frame->color_primaries, frame->color_trc}, pixel);
    reference_change_primaries(frame->color_primaries, AVCOL_PRI_BT2020, pixel);
    reference_to_ictcp(pixel);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double colour_difference(const AVFrame *a, const AVFrame *b, double share)
{
    CHECK(a->width == b->width && a->height == b->height);
    const Planes planes[] = {planes_of(a), planes_of(b)};
    const int count = a->width * a->height;
    double *differences = scratch(count * sizeof(double));
    for (int i = 0; i < count; i++) {
        double p[3];
        double q[3];
        ictcp_at(a, &planes[0], i % a->width, i / a->width, p);
        ictcp_at(b, &planes[1], i % a->width, i / a->width, q);
        differences[i] = 720 * sqrt(pow(p[0] - q[0], 2) + pow(p[1] - q[1], 2) / 4 + pow(p[2] - q[2], 2));
    }
    qsort(differences, count, sizeof(double), compare_doubles);
    return differences[(int)(share * (count - 1))];
}

static double curve_point(const ReferenceLut *lut, int component, int index)
{
    return 1.1 * pow((double)index / (lut->curve_size - 1), 0.6 + 0.4 * component) - 0.05;
}

static void cube_point(const ReferenceLut *lut, const int index[3], double rgb[3])
{
    for (int i = 0; i < 3; i++)
        rgb[i] = (double)index[i] / (lut->cube_size - 1);
    if (lut->grade)
        lut->grade(rgb);
}

const char *reference_lut_file(const ReferenceLut *lut)
{
    static int files;
    const int size = lut->cube_size;
    AVBPrint file;
    av_bprint_init(&file, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (lut->curve_size)
        av_bprintf(&file, "LUT_1D_SIZE %d\n", lut->curve_size);
    if (size)
        av_bprintf(&file, "LUT_3D_SIZE %d\n", size);
    if (lut->low != 0 || lut->high != 1)
        av_bprintf(&file, "LUT_%dD_INPUT_RANGE %g %g\n", lut->curve_size ? 1 : 3, lut->low, lut->high);
    for (int i = 0; i < lut->curve_size; i++)
        av_bprintf(&file, "%.7f %.7f %.7f\n", curve_point(lut, 0, i), curve_point(lut, 1, i), curve_point(lut, 2, i));
    for (int i = 0; i < size * size * size; i++) {
        double rgb[3];
        cube_point(lut, (int[]){i % size, i / size % size, i / size / size}, rgb);
        av_bprintf(&file, "%.7f %.7f %.7f\n", rgb[0], rgb[1], rgb[2]);
    }
    const char *path = temporary_file(text("table%d.cube", files++), file.str, file.len);
    av_bprint_finalize(&file, NULL);
    return path;
}

/* A corner's weight: a product of distances for trilinear, and the barycentric one for tetrahedral. */
static double corner_weight(const char *interpolation, int corner, const double place[3])
{
    double product = 1;
    double least_reached = 1;
    double most_left = 0;
    for (int i = 0; i < 3; i++) {
        const bool far = corner >> i & 1;
        const double x = strcmp(interpolation, "nearest") != 0 ? place[i] : round(place[i]);
        product *= far ? x : 1 - x;
        least_reached = far ? fmin(least_reached, x) : least_reached;
        most_left = far ? most_left : fmax(most_left, x);
    }
    return strcmp(interpolation, "tetrahedral") != 0 ? product : fmax(least_reached - most_left, 0);
}

void reference_lut(const void *context, double rgb[3])
{
    const ReferenceLut *lut = context;
    int cell[3];
    double place[3];
    for (int i = 0; i < 3; i++) {
        rgb[i] = av_clipd((rgb[i] - lut->low) / (lut->high - lut->low), 0, 1);
        if (lut->curve_size) {
            const double x = rgb[i] * (lut->curve_size - 1);
            const int below = (int)x;
            rgb[i] = curve_point(lut, i, below) * (below + 1 - x) + curve_point(lut, i, below + 1) * (x - below);
        }
        const double x = av_clipd(rgb[i], 0, 1) * (lut->cube_size - 1);
        cell[i] = FFMIN((int)x, lut->cube_size - 2);
        place[i] = x - cell[i];
    }
    for (int corner = 0; lut->cube_size && corner < 8; corner++) {
        double point[3];
        cube_point(lut, (int[]){cell[0] + corner % 2, cell[1] + corner / 2 % 2, cell[2] + corner / 4}, point);
        for (int i = 0; i < 3; i++)
            rgb[i] = (corner ? rgb[i] : 0) + corner_weight(lut->interpolation, corner, place) * point[i];
    }
}
