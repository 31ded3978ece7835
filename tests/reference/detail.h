/* The detail filters in double precision, written from docs/filters/detail.md. Each returns a new frame. Arrays and
 * masks of planes are in the twins' order: Y, U, V, A or G, B, R, A. */
#pragma once

#include "tests/support/pictures.h"

typedef struct UnsharpMask {
    int width, height;
    double amount;
} UnsharpMask;
/* For luma, chroma and alpha. */
AVFrame *reference_unsharp(const AVFrame *in, const UnsharpMask masks[3]);

AVFrame *reference_cas(const AVFrame *in, double strength, int planes);
AVFrame *reference_gblur(const AVFrame *in, double sigma_across, double sigma_down, int planes);

typedef struct BlurBox {
    int radius, power;
} BlurBox;
/* For luma, chroma and alpha. */
AVFrame *reference_boxblur(const AVFrame *in, const BlurBox boxes[3]);

typedef struct DebandOptions {
    double thresholds[4];
    int range;
    double direction;
    bool blur, coupling;
} DebandOptions;
AVFrame *reference_deband(const AVFrame *in, const DebandOptions *options);

typedef struct NlmeansOptions {
    double strength;
    int patch[2], search[2]; /* for luma and chroma */
} NlmeansOptions;
AVFrame *reference_nlmeans(const AVFrame *in, const NlmeansOptions *options);

typedef struct AtadenoiseOptions {
    int size, planes;
    bool serial;
    double a[3], b[3];
    double sigmas[3]; /* 0 for equal weights */
} AtadenoiseOptions;
/* Frame `n` of `count`. */
AVFrame *reference_atadenoise(AVFrame *const *in, int count, int n, const AtadenoiseOptions *options);
