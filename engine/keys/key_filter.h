/* A filter that copies its first input through a key kernel, into a format with alpha. It only describes the kernel's
 * arithmetic. Samples, matrix and range stay as they are. */
#pragma once

#include "engine/gpu_filter.h"
#include "engine/view.h"
#include "kernels/keys/keys.h"

/* The head of the filter's state. */
typedef struct KeyFilter {
    GpuFilter gpu;
    bool adds_no_alpha; /* init may set it */

    enum AVPixelFormat in_format, out_format; /* as last chosen */
    bool has_formats;
    Converter converter;
} KeyFilter;

typedef struct KeyWork {
    const Turn *turn;
    Video video;
    Image in, out;
    KeyParams params; /* with all that follows from the formats */
} KeyWork;

typedef struct KeyOps {
    const GpuKernel *full, *subsampled;
    /* Gets the filter's own state, and a stream that is ready for work. */
    int (*describe)(void *state, KeyWork *work);
    bool straightens_alpha; /* outputs are tagged so */
} KeyOps;

#define DECLARE_KEY_KERNELS(name)    \
    DECLARE_GPU_KERNEL(name##_full); \
    DECLARE_GPU_KERNEL(name##_subsampled)

/* Goes on with a GpuFilterType. The rest of the KeyOps come last. `configure` and `uninit` are those below, or
 * call them. */
#define KEY_FILTER(kernels, ...)                                                                          \
    .base = &(const KeyOps){&GPU_KERNEL(kernels##_full), &GPU_KERNEL(kernels##_subsampled), __VA_ARGS__}, \
    .needs = TIDY_FRAMES, .predict_format = key_filter_predict_format, .process = key_filter_process

enum AVPixelFormat key_filter_predict_format(const Filter *filter, enum AVPixelFormat input);
int key_filter_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
int key_filter_process(Filter *filter, Turn *turn);
void key_filter_uninit(Filter *filter);

/* From the image's codes, without their unused bits, to its components in another matrix. */
int key_decoding(const Image *image, enum AVColorSpace matrix, Affine *map, void *log);

/* The options that both keys have. */
typedef struct KeyOptions {
    uint8_t colour[4];
    float similarity, blend;
} KeyOptions;

#define KEY_OPTIONS(field)                                                                                            \
    OPTION(COLOR, "color", field.colour, "the colour that becomes transparent", .default_val.str = "black", RUNTIME), \
        OPTION(FLOAT, "similarity", field.similarity, "how far from it a pixel is still transparent",                 \
               .default_val.dbl = 0.01, .min = 0.00001, .max = 1, RUNTIME),                                           \
        OPTION(FLOAT, "blend", field.blend, "how much further it takes to become opaque", .max = 1, RUNTIME)

/* With too little blend, a pixel is either transparent or opaque. */
bool key_is_hard(const KeyOptions *options);

/* Alpha rises from the distance `start` on. The kernel measures the options' distance of 1 as `unit`. */
void key_set_ramp(KeyParams *params, const KeyOptions *options, double start, double unit);
