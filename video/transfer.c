#include "transfer.h"

#include <math.h>

/* SMPTE ST 2084 */
static const double pq_m1 = 2610.0 / 16384;
static const double pq_m2 = 2523.0 / 32;
static const double pq_c1 = 3424.0 / 4096;
static const double pq_c2 = 2413.0 / 128;
static const double pq_c3 = 2392.0 / 128;

double pq_to_nits(double signal)
{
    const double root = pow(signal, 1 / pq_m2);
    return PQ_PEAK_NITS * pow(fmax(root - pq_c1, 0) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
}

double pq_from_nits(double nits)
{
    const double power = pow(nits / PQ_PEAK_NITS, pq_m1);
    return pow((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2);
}

/* BT.2100, table 5 */
static const double hlg_a = 0.17883277;
static const double hlg_b = 0.28466892;
static const double hlg_c = 0.559910729529562;

static double hlg_to_scene(double signal)
{
    return signal <= 0.5 ? signal * signal / 3 : (exp((signal - hlg_c) / hlg_a) + hlg_b) / 12;
}

static double hlg_from_scene(double light)
{
    return light <= 1.0 / 12 ? sqrt(3 * light) : hlg_a * log(12 * light - hlg_b) + hlg_c;
}

bool transfer_is_bt1886(enum AVColorTransferCharacteristic transfer)
{
    return transfer <= AVCOL_TRC_RESERVED || transfer == AVCOL_TRC_SMPTE170M || transfer == AVCOL_TRC_SMPTE240M ||
           transfer == AVCOL_TRC_IEC61966_2_4 || transfer == AVCOL_TRC_BT1361_ECG || transfer == AVCOL_TRC_BT2020_10 ||
           transfer == AVCOL_TRC_BT2020_12;
}

bool transfer_is_known(enum AVColorTransferCharacteristic transfer)
{
    return transfer_is_hdr(transfer) || transfer_is_bt1886(transfer) || transfer == AVCOL_TRC_LINEAR ||
           transfer == AVCOL_TRC_GAMMA22 || transfer == AVCOL_TRC_GAMMA28 || transfer == AVCOL_TRC_IEC61966_2_1;
}

bool transfer_is_hdr(enum AVColorTransferCharacteristic transfer)
{
    return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

PowerCurve sdr_curve(enum AVColorTransferCharacteristic transfer)
{
    switch (transfer) {
    case AVCOL_TRC_LINEAR:
        return (PowerCurve){.gamma = 1};
    case AVCOL_TRC_GAMMA22:
        return (PowerCurve){.gamma = 2.2};
    case AVCOL_TRC_GAMMA28:
        return (PowerCurve){.gamma = 2.8};
    case AVCOL_TRC_IEC61966_2_1:
        return (PowerCurve){.gamma = 2.4, .offset = 0.055, .knee = 0.0031308, .slope = 12.92};
    default:
        return (PowerCurve){.gamma = 2.4};
    }
}

double transfer_to_light(enum AVColorTransferCharacteristic transfer, double signal)
{
    if (transfer == AVCOL_TRC_SMPTE2084)
        return pq_to_nits(signal) / PQ_PEAK_NITS;
    if (transfer == AVCOL_TRC_ARIB_STD_B67)
        return hlg_to_scene(signal);
    const PowerCurve curve = sdr_curve(transfer);
    return signal < curve.knee * curve.slope ? signal / curve.slope
                                             : pow((signal + curve.offset) / (1 + curve.offset), curve.gamma);
}

double hdr_from_light(enum AVColorTransferCharacteristic transfer, double light)
{
    return transfer == AVCOL_TRC_SMPTE2084 ? pq_from_nits(light * PQ_PEAK_NITS) : hlg_from_scene(light);
}
