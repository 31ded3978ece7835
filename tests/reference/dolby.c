#include "dolby.h"

#include "tonemap.h"

static double reshaped(const AVDOVIMetadata *metadata, const double in[3], int component)
{
    const AVDOVIReshapingCurve *curve = &av_dovi_get_mapping(metadata)->curves[component];
    int piece = curve->num_pivots - 2;
    while (piece > 0 && in[component] * 1023 < curve->pivots[piece] - 1e-6)
        piece--;
    double sum = 0;
    if (curve->mapping_idc[piece] == AV_DOVI_MAPPING_MMR) {
        const double terms[] = {
            in[0], in[1], in[2], in[0] * in[1], in[0] * in[2], in[1] * in[2], in[0] * in[1] * in[2]};
        sum = (double)curve->mmr_constant[piece];
        for (int order = 1; order <= curve->mmr_order[piece]; order++) {
            for (int i = 0; i < 7; i++)
                sum += (double)curve->mmr_coef[piece][order - 1][i] * pow(terms[i], order);
        }
    } else {
        for (int order = 0; order <= curve->poly_order[piece]; order++)
            sum += (double)curve->poly_coef[piece][order] * pow(in[component], order);
    }
    return av_clipd(sum / exp2(av_dovi_get_header(metadata)->coef_log2_denom), curve->pivots[0] / 1023.0,
                    curve->pivots[curve->num_pivots - 1] / 1023.0);
}

static double row_times(const AVRational *row, const double vector[3])
{
    return av_q2d(row[0]) * vector[0] + av_q2d(row[1]) * vector[1] + av_q2d(row[2]) * vector[2];
}

void reference_dolby_nits(const AVDOVIMetadata *metadata, double pixel[3])
{
    /* The inverse of BT.2100's matrix to LMS. */
    static const double to_rgb[3][3] = {{3.4366066943, -2.5064521187, 0.0698454243},
                                        {-0.7913295556, 1.9836004518, -0.1922708962},
                                        {-0.0259498997, -0.0989137147, 1.1248636144}};
    const AVDOVIColorMetadata *colour = av_dovi_get_color(metadata);
    double centred[3];
    double nits[3];
    double lms[3];
    for (int i = 0; i < 3; i++)
        centred[i] = reshaped(metadata, pixel, i) - av_q2d(colour->ycc_to_rgb_offset[i]) * 1024 / 1023;
    for (int i = 0; i < 3; i++)
        nits[i] = reference_pq_nits(av_clipd(row_times(colour->ycc_to_rgb_matrix + 3 * i, centred), 0, 1));
    for (int i = 0; i < 3; i++)
        lms[i] = row_times(colour->rgb_to_lms_matrix + 3 * i, nits);
    const double crosstalk = 0.04 * (lms[0] + lms[1] + lms[2]);
    for (int i = 0; i < 9; i++)
        pixel[i / 3] = (i % 3 ? pixel[i / 3] : 0) + to_rgb[i / 3][i % 3] * (0.88 * lms[i % 3] + crosstalk);
}
