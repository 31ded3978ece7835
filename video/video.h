/* What a picture is, apart from where its samples are. */
#pragma once

#include <stdbool.h>

#include <libavutil/frame.h>

/* Tags are as frames carry them, and may be unspecified. There is no padding, so two compare as bytes. */
typedef struct Video {
    enum AVPixelFormat format;
    int width, height;
    AVRational aspect;
    enum AVColorSpace matrix;
    enum AVColorRange range;
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVChromaLocation siting;
} Video;

typedef struct Rect {
    int x, y, width, height;
} Rect;

/* The layout of a frame's samples, whether it is a CUDA frame or a software one. */
enum AVPixelFormat frame_sample_format(const AVFrame *frame);

/* The frame's visible part, after its crop fields. */
Video video_of_frame(const AVFrame *frame);

/* Whether its crop fields leave anything. */
bool frame_is_visible(const AVFrame *frame);

/* Sets the frame's aspect ratio and colour tags, and clears its crop fields. */
void video_tag_frame(const Video *video, AVFrame *frame);

/* What the samples mean, given the format and the defaults for untagged video. */
enum AVColorSpace video_matrix(const Video *video);
bool video_is_full_range(const Video *video);

/* Tags `out`, whose format and size are set, with a matrix and range. Each may be unspecified, to keep that of `in`.
 * A tag stays unspecified only where that still means the same. */
void video_choose_colours(Video *out, const Video *in, enum AVColorSpace matrix, enum AVColorRange range);

/* The matrix to ask that for, where the user named the format of `out`. A YUV format then means YUV, even if it is the
 * one whose planes hold the input's G, B and R. */
enum AVColorSpace video_matrix_for_named_format(const Video *out, const Video *in, enum AVColorSpace matrix);
