/* A file's video, decoded by NVDEC where it can be and passed through a graph. Nothing here is special to cuvf. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>

typedef struct Source {
    const char *filters;
    AVBufferRef *device;
    AVFormatContext *file;
    AVStream *stream;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFilterGraph *graph; /* made when the first frame has been decoded */
    AVFilterContext *input, *output;
} Source;

/* Call source_close() even after a failure. */
int source_open(Source *source, const char *path, const char *filters);

/* Gives AVERROR_EOF after the last frame. */
int source_read(Source *source, AVFrame *frame);

void source_close(Source *source);

/* Says what went wrong, if anything, and gives the program's exit status. */
int exit_status(int status);
