/* Software frames for tests. Samples go through FFmpeg's own accessors, not through cuvf's layouts. */
#pragma once

#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>

#include "check.h"

/* Takes ownership until the test ends. */
AVFrame *keep_frame(AVFrame *frame);

/* Formats are named, since older versions lack some. Components are Y, U, V, A or R, G, B, A. */
AVFrame *new_frame(const char *format, int width, int height);
AVFrame *copy_frame(const AVFrame *frame);
AVFrame *flat_frame(const char *format, int width, int height, int first, int second, int third);

/* Every code, at random. */
AVFrame *noise_frame(const char *format, int width, int height, unsigned seed);

/* Gradients, edges and a little grain, in legal colours. */
AVFrame *scene_frame(const char *format, int width, int height, unsigned seed);

/* A frame of a clip, decoded by the ffmpeg command, with its colour tags. */
AVFrame *clip_frame(const char *path, const char *format, int index);

/* The clips in $CUVF_TEST_FOOTAGE, or else the bundled ones; NULL past the last. */
const char *footage(int index);

AVFrame *tag_sdr(AVFrame *frame, enum AVColorSpace matrix, enum AVColorRange range);
AVFrame *tag_hdr(AVFrame *frame, enum AVColorTransferCharacteristic transfer);
void mark_interlaced(AVFrame *frame);

int component_count(const AVFrame *frame);
int component_width(const AVFrame *frame, int component);
int component_height(const AVFrame *frame, int component);
int frame_depth(const AVFrame *frame);
bool frame_is_rgb(const AVFrame *frame);

int sample(const AVFrame *frame, int component, int x, int y);
void set_sample(AVFrame *frame, int component, int x, int y, int value);

/* Loops over a component's samples. */
#define EACH_SAMPLE(frame, component, x, y)                                                                   \
    for (int y = 0, rows_ = component_height(frame, component), columns_ = component_width(frame, component); \
         y < rows_; y++)                                                                                      \
        for (int x = 0; x < columns_; x++)

typedef struct Difference {
    int largest;
    int component, x, y; /* where it is */
    double share_within_one;
    double luma_psnr, psnr;
} Difference;

/* The formats may differ in layout, but not in depth or subsampling. */
Difference difference(const AVFrame *a, const AVFrame *b);

void check_frames_at(const char *file, int line, const AVFrame *actual, const AVFrame *expected, int tolerance);
#define CHECK_FRAMES(actual, expected, tolerance) check_frames_at(__FILE__, __LINE__, actual, expected, tolerance)

double component_mean(const AVFrame *frame, int component);
uint32_t frame_checksum(const AVFrame *frame);
