/* Transfer functions as colour steps that leave room above white. */
#pragma once

#include "engine/pass/colour_steps.h"

/* BT.709's curve for cameras, which constant-luminance video is coded with. FFmpeg has no tag for it. */
#define TRANSFER_OF_CAMERAS ((enum AVColorTransferCharacteristic)255)

/* The most light that a power curve encodes: all of PQ's, if white is 100 nits. */
#define TOP_LIGHT 128.0

bool light_curve_is_known(enum AVColorTransferCharacteristic transfer);

/* Light of 1 is SDR's white or HDR's peak. HLG's is on the display, with the system gamma on each component, if
 * `gamma_per_channel` is set; otherwise it is the scene's. */
typedef struct LightCurve {
    enum AVColorTransferCharacteristic transfer;
    bool gamma_per_channel;
} LightCurve;

double light_curve_signal(LightCurve curve, double light);

void light_curve_decode(ColourSteps *steps, LightCurve curve, bool is_coarse);
void light_curve_encode(ColourSteps *steps, LightCurve curve);
