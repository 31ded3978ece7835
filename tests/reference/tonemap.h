/* Tone mapping from BT.2020 to BT.709 and a gamma of 2.4, from the standards' own formulas and tables. */
#pragma once

#include "planes.h"

typedef struct ToneSettings {
    enum AVColorTransferCharacteristic transfer;
    const char *curve;
    double parameter; /* as the option; there are no defaults here */
    double peak_nits, white_nits, desaturation;
} ToneSettings;

/* A PixelFunction for a ToneSettings. */
void reference_tonemap(const void *settings, double rgb[3]);

double reference_pq_signal(double nits);
double reference_pq_nits(double signal);
