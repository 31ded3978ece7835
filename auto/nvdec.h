/* cuvf --nvdec: the ffmpeg tool's decoders run on the GPU, and their frames stay there. See engine/disguise.h. */
#pragma once

#include <stdbool.h>

#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>

bool nvdec_is_asked_for(void);

/* Sets a video decoder up for the GPU, if that was asked for and can be done. Returns the decoder to open. */
const AVCodec *nvdec_move(AVCodecContext *context, const AVCodec *usual, AVDictionary **options);

/* The device, borrowed, if the filter is a source whose frames may be disguised ones. Otherwise NULL. */
AVBufferRef *nvdec_device_behind(const AVFilterContext *context);
