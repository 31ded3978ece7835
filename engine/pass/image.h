/* A picture taken apart into components: where each one's samples are in memory and in the picture, and what their
 * values mean. Cropping and taking a field only change this description. */
#pragma once

#include "hwctx/picture.h"
#include "kernels/lib/samples.h"
#include "video/affine.h"
#include "video/layout.h"
#include "video/video.h"

/* Sample i is centred on origin + i * spacing, in a picture that runs from 0 to `extent` pixels. */
typedef struct Axis {
    int count, spacing;
    double origin;
    int extent;
} Axis;

typedef struct Component {
    SampleGrid grid; /* the address is 0 if the format has no such component */
    int plane;
    Axis x, y;
    double zero, scale; /* a stored sample means (sample - zero) / scale */
} Component;

typedef struct Image {
    Layout layout;
    enum AVColorSpace matrix; /* with AVCOL_SPC_RGB the components are R, G and B, whatever the format */
    Component components[4];
} Image;

/* Where chroma sits between the two pixels that share it, from 0 to 1. */
double site_across(enum AVChromaLocation siting);
double site_down(enum AVChromaLocation siting);

/* The samples of `extent` pixels from `start` on, where 1 << shift pixels share one. */
Axis axis_of(int start, int extent, int shift, double site);

/* The part of `picture` that starts at (left, top) and has the size and tags of `video`. */
Image image_of(const GpuPicture *picture, const Video *video, int left, int top);

/* Of a frame's visible part. */
Image image_of_frame(const AVFrame *frame);

/* The even (0) or odd (1) rows. */
Image image_field(const Image *image, int field);

/* The component that starts each pixel of a plane. */
const Component *image_plane(const Image *image, int plane);

/* layout_has() and planar_component() for an image. */
bool image_has(const Image *image, int component);
int component_for_plane(const Image *image, int plane);

/* Whether samples of the two lie on the same points of the picture. */
bool same_sites(const Component *a, const Component *b);

Quantiser image_quantiser(const Image *image, bool dither);

/* The bits of a 32-bit word that belong to samples. */
uint32_t image_mask(const Image *image);

/* A component's value, times `gain` plus `bias`, is what a Quantiser takes. */
typedef struct Coding {
    double gain, bias;
} Coding;
Coding image_coding(const Image *image, int component);

/* The same for the three colour components at once. */
Affine image_encoding(const Image *image);

/* From stored samples to values. A component that the image lacks comes out as 0. */
Affine image_decoding(const Image *image);

/* Its gains alone, for kernels that subtract each component's `zero` themselves. */
Matrix image_gains(const Image *image);

bool grid_is_aligned_to(const SampleGrid *grid, int bytes);
bool grid_is_aligned(const SampleGrid *grid); /* for vectors */
