/* avcodec_open2(): the moment at which the ffmpeg tool's decoders can be set up otherwise. */
#include "decoder_memory.h"
#include "nvdec.h"
#include "plugin/stock.h"
#include "plugin/tool.h"

INTERPOSED int avcodec_open2(AVCodecContext *avctx, const AVCodec *codec, AVDictionary **options)
{
    __typeof__(avcodec_open2) *original;
    *(void **)&original = stock_function("avcodec_open2");
    if (!stock_mismatch() && codec && codec->type == AVMEDIA_TYPE_VIDEO && av_codec_is_decoder(codec) &&
        is_called_by_tool(__builtin_return_address(0))) {
        codec = nvdec_move(avctx, codec, options);
        decoder_memory_offer(avctx, codec);
    }
    return original(avctx, codec, options);
}
