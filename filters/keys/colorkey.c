/* colorkey_cuvf: makes what is near one RGB colour transparent. */
#include "engine/draw/ink.h"
#include "engine/keys/key_filter.h"
#include "engine/options.h"

DECLARE_KEY_KERNELS(colorkey);

typedef struct Colorkey {
    KeyFilter base;
    KeyOptions key;

    Ink ink;
} Colorkey;

#define STATE Colorkey
static const AVOption options[] = {KEY_OPTIONS(key), COMMON_OPTIONS};

/* Squared distances in RGB are whole codes. Midway between two of them, float error decides nothing. */
static double between_codes(double similarity, const Layout *layout)
{
    const double whole = 3 * pow((1 << layout->depth) - 1, 2);
    return sqrt((floor(similarity * similarity * whole) + 0.5) / whole);
}

static int describe(void *state, KeyWork *work)
{
    Colorkey *self = state;
    void *log = self->base.gpu.filter.log;
    Video rgb = work->video;
    rgb.format = AV_PIX_FMT_GBRP;
    Affine to_rgb;
    int status = key_decoding(&work->in, AVCOL_SPC_RGB, &to_rgb, log);
    if (status < 0 || (status = ink_update(&self->ink, self->key.colour, &rgb, log)) < 0)
        return status;
    affine_store(to_rgb, work->params.enter);
    for (int i = 0; i < 3; i++)
        work->params.key[i] = (float)self->ink.paint.values[i];

    const double similarity = self->key.similarity;
    const bool has_ties = key_is_hard(&self->key) && work->in.matrix == AVCOL_SPC_RGB;
    key_set_ramp(&work->params, &self->key, has_ties ? between_codes(similarity, &work->in.layout) : similarity,
                 sqrt(3));
    return 0;
}

const GpuFilterType colorkey_filter = {
    GPU_FILTER("colorkey_cuvf", "Make an RGB colour transparent on the GPU.", options, FILTER_TIMELINE),
    KEY_FILTER(colorkey, describe),
    .configure = key_filter_configure,
    .uninit = key_filter_uninit,
};

const Twin colorkey_twin = {"colorkey", &colorkey_filter.type, FOLLOWS_SIZE};
