/* Transfer functions, as displays apply them. */
#pragma once

#include <stdbool.h>

#include <libavutil/pixfmt.h>

#define PQ_PEAK_NITS 10000.0
/* BT.2100's reference HLG display. */
#define HLG_PEAK_NITS 1000.0
#define HLG_SYSTEM_GAMMA 1.2

/* signal = light < knee ? light * slope : (1 + offset) * light ^ (1 / gamma) - offset */
typedef struct PowerCurve {
    double gamma, offset, knee, slope;
} PowerCurve;

bool transfer_is_hdr(enum AVColorTransferCharacteristic transfer);

/* Video transfers, and untagged video, are shown with BT.1886's gamma of 2.4. */
bool transfer_is_bt1886(enum AVColorTransferCharacteristic transfer);

/* False for logarithmic and cinema transfers. */
bool transfer_is_known(enum AVColorTransferCharacteristic transfer);

PowerCurve sdr_curve(enum AVColorTransferCharacteristic transfer);

/* From a signal of 0 to 1 to light of 0 to 1. For HLG that is scene light, before the system gamma. */
double transfer_to_light(enum AVColorTransferCharacteristic transfer, double signal);

/* Its inverse, for PQ and HLG. */
double hdr_from_light(enum AVColorTransferCharacteristic transfer, double light);

double pq_to_nits(double signal);
double pq_from_nits(double nits);
