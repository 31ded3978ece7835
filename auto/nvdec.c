#include "nvdec.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <libavcodec/avcodec.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "engine/disguise.h"
#include "gpu.h"
#include "hwctx/abilities.h"
#include "hwctx/pool.h"
#include "job_length.h"
#include "plugin/registry.h"
#include "plugin/stock.h"
#include "plugin/tool.h"
#include "plugin/tool_inputs.h"
#include "plugin/twin.h"

#define MAX_DECODERS 256
#define FRAMES_OF_MEMORY 32 /* references, surfaces and copies, at most */

typedef struct Decoder {
    const AVCodecContext *context;
    AVCodecParameters *parameters; /* as they were when it was opened */
    Disguiser disguiser;
} Decoder;

/* The tool opens its decoders on one thread, and closes them as it ends. */
static Decoder decoders[MAX_DECODERS];
static atomic_int decoder_count;
static AVBufferRef *device;

bool nvdec_is_asked_for(void)
{
    return switch_is_on("CUVF_NVDEC", false) && auto_is_asked_for();
}

/* Nothing public leads from a decoder to its stream, so any that is alike counts. */
static bool is_alike(const AVCodecParameters *a, const AVCodecParameters *b)
{
    return a->codec_id == b->codec_id && a->width == b->width && a->height == b->height && a->format == b->format;
}

AVBufferRef *nvdec_device_behind(const AVFilterContext *context)
{
    if (!decoder_count || !is_stock_filter(context, "buffer") || !context->name ||
        !strstr(context->name, " input from ") || context->outputs[0]->format == AV_PIX_FMT_CUDA)
        return NULL;
    const AVStream *stream = stream_behind(context, NULL);
    bool found = !stream;
    for (int i = 0; !found && i < decoder_count; i++)
        found = is_alike(stream->codecpar, decoders[i].parameters);
    return found ? device : NULL;
}

static bool chooses_decoder(const char *argument)
{
    const char *kind = strchr(argument, ':');
    return is_tool_option(argument, "hwaccel,hwaccel_output_format,vcodec,lowres") ||
           (is_tool_option(argument, "c,codec") && (!kind || !strchr("asdt", kind[1])));
}

/* Whether the decoder is an input's, and no input that it could be is short or has made its own choice. */
static bool is_ours_to_move(const AVCodecParameters *parameters)
{
    bool found = false;
    bool all_short = true;
    for (int index = 0; tool_input(index); index++) {
        for (unsigned i = 0; i < tool_input(index)->nb_streams; i++) {
            if (!is_alike(tool_input(index)->streams[i]->codecpar, parameters))
                continue;
            if (tool_input_has(index, chooses_decoder))
                return false;
            found = true;
            all_short &= input_is_short(index);
        }
    }
    return found && !all_short && !outputs_are_short();
}

/* NVDEC's own list of what it can do goes by depth and chroma, and says nothing of the other tools of a profile. */
static bool has_usual_profile(enum AVCodecID codec, int profile)
{
    static const char *const refused[] = {"Extended", "4:4:4",       "SCC",      "Multiview",
                                          "Stereo",   "Progressive", "Lossless", "Studio"};
    const char *name = avcodec_profile_name(codec, profile);
    for (size_t i = 0; name && i < FF_ARRAY_ELEMS(refused); i++) {
        if (strstr(name, refused[i]))
            return false;
    }
    return true;
}

/* It is asked again whenever the stream changes, and without CUDA if that could not be set up. */
static enum AVPixelFormat choose_format(AVCodecContext *context, const enum AVPixelFormat *formats)
{
    const bool can_decode =
        has_usual_profile(context->codec_id, context->profile) &&
        gpu_can_decode(device, context->codec_id, context->sw_pix_fmt, context->coded_width, context->coded_height);
    while (*formats != AV_PIX_FMT_NONE && av_pix_fmt_desc_get(*formats)->flags & AV_PIX_FMT_FLAG_HWACCEL &&
           (*formats != AV_PIX_FMT_CUDA || !can_decode))
        formats++;
    return *formats;
}

/* The usual decoder of AV1 is a library, which knows no GPU. */
static const AVCodec *decoder_with_cuda(const AVCodec *usual)
{
    const AVCodec *codec = usual->id == AV_CODEC_ID_AV1 ? avcodec_find_decoder_by_name("av1") : usual;
    const AVCodecHWConfig *config;
    for (int i = 0; codec && (config = avcodec_get_hw_config(codec, i)); i++) {
        if (config->device_type == AV_HWDEVICE_TYPE_CUDA)
            return codec;
    }
    return NULL;
}

static bool can_move(const AVCodecParameters *parameters)
{
    const enum AVCodecID codec = parameters->codec_id;
    if (!is_ours_to_move(parameters) || !has_usual_profile(codec, parameters->profile) ||
        !gpu_can_decode(NULL, codec, parameters->format, parameters->width, parameters->height) || registry_problem())
        return false;
    AVBufferRef *found =
        auto_gpu(device, FRAMES_OF_MEMORY * picture_bytes(parameters->format, parameters->width, parameters->height));
    device = found ? found : device;
    return found && gpu_formats_load(device) >= 0 &&
           gpu_can_decode(device, codec, parameters->format, parameters->width, parameters->height);
}

static void free_decoders(void)
{
    for (; decoder_count; decoder_count--) {
        disguiser_free(&decoders[decoder_count - 1].disguiser);
        avcodec_parameters_free(&decoders[decoder_count - 1].parameters);
    }
}

static void set_up(AVCodecContext *context, const AVCodec *codec, AVDictionary **options)
{
    if (context->codec && context->codec != codec) {
        av_opt_free(context->priv_data);
        av_freep(&context->priv_data);
        context->codec = NULL;
    }
    context->get_format = choose_format;
    /* More threads would only hold more surfaces. */
    context->thread_count = 1;
    if (options)
        av_dict_set(options, "threads", NULL, 0);
#ifdef AV_HWACCEL_FLAG_UNSAFE_OUTPUT
    /* Each surface is copied at once, so FFmpeg need not do that too. */
    context->hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT;
#endif
}

const AVCodec *nvdec_move(AVCodecContext *context, const AVCodec *usual, AVDictionary **options)
{
    if (!nvdec_is_asked_for() || decoder_count == MAX_DECODERS)
        return usual;
    const AVCodec *codec = decoder_with_cuda(usual);
    AVCodecParameters *parameters = codec ? avcodec_parameters_alloc() : NULL;
    if (!parameters || avcodec_parameters_from_context(parameters, context) < 0 || !can_move(parameters) ||
        av_buffer_replace(&context->hw_device_ctx, device) < 0) {
        avcodec_parameters_free(&parameters);
        /* The tool gives a decoder any device that it has, but uses it only for -hwaccel. */
        if (!context->hw_device_ctx || !tool_has_option("hwaccel"))
            av_log(NULL, AV_LOG_INFO, "cuvf --nvdec: %s is decoded in software.\n", avcodec_get_name(usual->id));
        return usual;
    }
    av_log(NULL, AV_LOG_INFO, "cuvf --nvdec: %s is decoded on the GPU.\n", avcodec_get_name(usual->id));
    set_up(context, codec, options);
    if (!decoder_count)
        atexit(free_decoders);
    decoders[decoder_count] = (Decoder){context, parameters};
    decoder_count++;
    return codec;
}

/* A frame from before a change of format is named for what it holds. */
static enum AVPixelFormat software_format(const AVCodecContext *context, const AVFrame *frame)
{
    Layout held;
    Layout wanted;
    layout_of(frame_sample_format(frame), &held);
    layout_of(context->sw_pix_fmt, &wanted);
    const bool fits = held.bytes == wanted.bytes && held.chroma_shift_y == wanted.chroma_shift_y;
    return fits ? context->sw_pix_fmt : planar_equivalent(frame_sample_format(frame));
}

static int disguise(AVCodecContext *context, AVFrame *frame, int status)
{
    for (int i = 0; status >= 0 && i < decoder_count && frame->format == AV_PIX_FMT_CUDA; i++) {
        if (decoders[i].context == context &&
            (status = disguise_frame(&decoders[i].disguiser, frame, software_format(context, frame),
                                     context->apply_cropping, context)) < 0)
            av_frame_unref(frame);
    }
    return status;
}

static __typeof__(avcodec_receive_frame) *_Atomic receive_frame;

INTERPOSED int avcodec_receive_frame(AVCodecContext *avctx, AVFrame *frame)
{
    if (!receive_frame)
        receive_frame = stock_function("avcodec_receive_frame");
    return disguise(avctx, frame, receive_frame(avctx, frame));
}

#ifdef AV_CODEC_RECEIVE_FRAME_FLAG_SYNCHRONOUS
static __typeof__(avcodec_receive_frame_flags) *_Atomic receive_frame_flags;

INTERPOSED int avcodec_receive_frame_flags(AVCodecContext *avctx, AVFrame *frame, unsigned flags)
{
    if (!receive_frame_flags)
        receive_frame_flags = stock_function("avcodec_receive_frame_flags");
    return disguise(avctx, frame, receive_frame_flags(avctx, frame, flags));
}
#endif
