/* Under --auto, a GIF is as close to its source as stock's, and about as small. */
#include <libavcodec/avcodec.h>

#include "plugin/quirks.h"
#include "tests/reference/palette.h"
#include "tests/support/graph.h"

#define FRAMES 3
#define MOST_DECIBELS_LOST 0.3
#define MOST_GROWTH 1.05
#define SHRINK "scale=160:-1:flags=lanczos"

typedef struct Gif {
    double decibels;
    int bytes;
} Gif;

static int encoded_bytes(const Frames *frames)
{
    const AVCodec *codec = avcodec_find_encoder(AV_CODEC_ID_GIF);
    AVCodecContext *encoder = avcodec_alloc_context3(codec);
    AVPacket *packet = av_packet_alloc();
    CHECK(encoder && packet);
    encoder->width = frames->at[0]->width;
    encoder->height = frames->at[0]->height;
    encoder->pix_fmt = AV_PIX_FMT_PAL8;
    encoder->time_base = (AVRational){1, 25};
    CHECK_OK(avcodec_open2(encoder, codec, NULL));
    int bytes = 0;
    for (int n = 0; n < frames->count; n++) {
        CHECK_OK(avcodec_send_frame(encoder, frames->at[n]));
        CHECK_OK(avcodec_receive_packet(encoder, packet));
        bytes += packet->size;
    }
    av_packet_free(&packet);
    avcodec_free_context(&encoder);
    return bytes;
}

/* Its source is the RGB that the scaler makes, which has a test of its own. */
static Gif gif_of(AVFrame *const *film, const char *options, bool automatic)
{
    setenv("CUVF_AUTO", automatic ? "1" : "0", 1);
    const Frames *source = filtered_frames(SHRINK ",format=bgra", film, 1, FRAMES);
    clear_log();
    const Frames *out =
        filtered_frames(text(SHRINK ",split[a][b];[a]palettegen[p];[b][p]paletteuse=%s", options), film, 1, FRAMES);
    CHECK(!automatic || logged("palettegen, paletteuse. Left on the CPU: nothing"));
    const int pixels = out->at[0]->width * out->at[0]->height;
    double error = 0;
    for (int n = 0; n < FRAMES; n++) {
        for (int i = 0; i < pixels; i++)
            error +=
                pow(colour_distance(colour_of_pixel(out->at[n], i), colour_of_pixel(source->at[n], i), SPACE_RGB), 2);
    }
    return (Gif){10 * log10(255.0 * 255 * 3 * pixels * FRAMES / error), encoded_bytes(out)};
}

TEST(is_as_close_and_as_small_as_stocks)
{
    static const char *const options[] = {"none",       "bayer",   "heckbert", "floyd_steinberg", "sierra2",
                                          "sierra2_4a", "sierra3", "burkes",   "atkinson"};
    set_variable("CUVF_AUTO", "0");
    set_variable("CUVF_AUTO_ALWAYS", "1");
    const char *clip = getenv("CUVF_TEST_FOOTAGE") ? footage(0) : source_path("samples/clips/hlg.mp4");
    AVFrame *scene = filtered("scale=352:256", clip_frame(clip, "yuv420p", 0));
    AVFrame *film[FRAMES];
    for (int n = 0; n < FRAMES; n++)
        film[n] = filtered(text("crop=320:240:%d:%d", 10 * n, 4 * n), scene);
    /* The last three came with OkLab. */
    for (size_t i = 0; i < FF_ARRAY_ELEMS(options) - (STOCK_PALETTES_USE_OKLAB ? 0 : 3); i++) {
        trying("%s", options[i]);
        const Gif stock = gif_of(film, options[i], false);
        const Gif ours = gif_of(film, options[i], true);
        CHECK_AT_MOST(stock.decibels - ours.decibels, MOST_DECIBELS_LOST);
        CHECK_AT_MOST(ours.bytes, stock.bytes * MOST_GROWTH);
    }
}
