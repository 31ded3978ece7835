/* Tone mapping from BT.2020 to BT.709 and a gamma of 2.4, from the standards' own formulas and tables. */
#pragma once

#include "planes.h"

typedef struct ToneSettings {
    enum AVColorTransferCharacteristic transfer;
    const char *curve;
    double parameter; /* as the option; there are no defaults here */
    double peak_nits, white_nits, desaturation;
    const char *mode;  /* NULL for max */
    double black_nits; /* only for bt2390 */
    bool clips_gamut;
} ToneSettings;

/* A PixelFunction for a ToneSettings. */
void reference_tonemap(const void *context, double rgb[3]);

/* The same from BT.2020 nits. */
void reference_tonemap_nits(const ToneSettings *settings, double rgb[3]);

/* Both are in units of white_nits. */
double reference_tone_curve(const ToneSettings *settings, double light);

double reference_pq_signal(double nits);
double reference_pq_nits(double signal);
