#include "decoder_memory.h"

#include <pthread.h>
#include <string.h>

#include <libavutil/avstring.h>

#include "auto.h"
#include "command_line.h"
#include "hwctx/pinnable.h"
#include "plugin/tool.h"
#include "video/layout.h"

#define MAX_DECODERS 256

/* Each of a decoder's threads has a context of its own, but all have the tool's opaque pointer. */
typedef struct Decoder {
    const void *opaque;
    int (*get_buffer)(AVCodecContext *context, AVFrame *frame, int flags);
    pthread_mutex_t lock;
    PinnablePool pool;
} Decoder;

/* The tool opens its decoders on one thread, and closes them as it ends. */
static Decoder decoders[MAX_DECODERS];
static _Atomic int decoder_count;

static Decoder *decoder_of(const AVCodecContext *context)
{
    for (int i = 0; i < decoder_count; i++) {
        if (decoders[i].opaque == context->opaque)
            return &decoders[i];
    }
    return NULL;
}

/* FFmpeg lays the frame out. Its own buffer goes straight back to its pool, and serves if there is no other. */
static int get_buffer(AVCodecContext *context, AVFrame *frame, int flags)
{
    Decoder *decoder = decoder_of(context);
    const int status = decoder->get_buffer(context, frame, flags);
    if (status >= 0 && layout_of(frame->format, &(Layout){0})) {
        pthread_mutex_lock(&decoder->lock);
        (void)pinnable_pool_exchange(&decoder->pool, frame);
        pthread_mutex_unlock(&decoder->lock);
    }
    return status;
}

static bool names_stock_upload(const char *argument)
{
    for (const char *rest = argument; (rest = strstr(rest, "hwupload")); rest++) {
        if (!av_strstart(rest, "hwupload_cuvf", NULL))
            return true;
    }
    return strstr(argument, "hwmap");
}

/* A stock upload frees its input before the GPU has read it, which only pageable memory survives. One might hide in a
 * graph that is read from a file. */
static bool is_wanted(void)
{
    bool may_upload = auto_may_move();
    for (char *const *argument = tool_arguments(); *argument; argument++) {
        if (names_stock_upload(*argument))
            return false;
        may_upload |= strstr(*argument, "_cuvf") != NULL;
    }
    return may_upload && !command_has_graph_file() && switch_is_on("CUVF_PIN", true);
}

void decoder_memory_offer(AVCodecContext *context, const AVCodec *codec)
{
    if (!(codec->capabilities & AV_CODEC_CAP_DR1) || !context->opaque || decoder_of(context) ||
        decoder_count == MAX_DECODERS || !is_wanted())
        return;
    decoders[decoder_count] = (Decoder){context->opaque, context->get_buffer2, PTHREAD_MUTEX_INITIALIZER};
    decoder_count++;
    context->get_buffer2 = get_buffer;
}
