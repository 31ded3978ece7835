/* Has the ffmpeg tool's software decoders write into memory that can be pinned, which saves uploads their copy. */
#pragma once

#include <libavcodec/avcodec.h>

/* For a video decoder that is about to be opened. It does nothing unless the command may upload frames. */
void decoder_memory_offer(AVCodecContext *context, const AVCodec *codec);
