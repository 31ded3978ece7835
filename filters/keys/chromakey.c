/* chromakey_cuvf: makes what is near one chroma transparent, however bright it is. */
#include <string.h>

#include "engine/draw/ink.h"
#include "engine/keys/key_filter.h"
#include "engine/options.h"

DECLARE_KEY_KERNELS(chromakey);

#define NEIGHBOURHOOD 9 /* pixels whose distances the kernel adds up */
/* A flat picture that is exactly `similarity` away is transparent, whatever the float error. */
#define TIE_MARGIN (1 + 3 * FLT_EPSILON)

typedef struct Chromakey {
    KeyFilter base;
    KeyOptions key;
    int is_yuv;

    Ink ink;
} Chromakey;

#define STATE Chromakey
static const AVOption options[] = {
    KEY_OPTIONS(key),
    OPTION_BOOL("yuv", is_yuv, 0, "the colour is Y, U and V rather than R, G and B", RUNTIME),
    COMMON_OPTIONS,
};

/* The key's U and V, in codes of the video's depth. */
static int find_key(Chromakey *self, const Video *video, const Layout *layout, int key[2])
{
    const Filter *filter = &self->base.gpu.filter;
    int yuv[3] = {0, self->key.colour[1], self->key.colour[2]};
    if (self->is_yuv || filter->as_stock) {
        if (!self->is_yuv)
            stock_yuv_of(self->key.colour, AVCOL_RANGE_JPEG, yuv);
        for (int i = 0; i < 2; i++)
            key[i] = yuv[1 + i] << (layout->depth - 8);
        return 0;
    }
    const int status = ink_update(&self->ink, self->key.colour, video, filter->log);
    for (int i = 0; i < 2; i++)
        key[i] = self->ink.paint.samples[1 + i] >> layout->shift;
    return status;
}

/* RGB is measured as the limited-range BT.601 that FFmpeg would make of it, at 16 bits. */
static int describe(void *state, KeyWork *work)
{
    Chromakey *self = state;
    Video measured = work->video;
    Affine to_codes = affine_scaling(1, 0);
    int status = 0;
    if (work->in.matrix == AVCOL_SPC_RGB) {
        measured.format = AV_PIX_FMT_YUV444P16;
        measured.matrix = AVCOL_SPC_SMPTE170M;
        measured.range = AVCOL_RANGE_MPEG;
        const Image yuv = image_of(&(GpuPicture){.format = measured.format}, &measured, 0, 0);
        status = key_decoding(&work->in, measured.matrix, &to_codes, self->base.gpu.filter.log);
        to_codes = affine_then(to_codes, affine_inverse(image_decoding(&yuv)));
    }
    Layout layout;
    layout_of(measured.format, &layout);
    int key[2];
    if (status < 0 || (status = find_key(self, &measured, &layout, key)) < 0)
        return status;

    Affine apart = {0};
    for (int i = 0; i < 2; i++) {
        memcpy(apart.at[i], to_codes.at[1 + i], sizeof(apart.at[i]));
        apart.at[i][3] -= key[i];
    }
    affine_store(apart, work->params.enter);
    key_set_ramp(&work->params, &self->key, (double)self->key.similarity * (key_is_hard(&self->key) ? TIE_MARGIN : 1),
                 NEIGHBOURHOOD * M_SQRT2 * ((1 << layout.depth) - 1));
    return 0;
}

const GpuFilterType chromakey_filter = {
    GPU_FILTER("chromakey_cuvf", "Make a chroma transparent on the GPU.", options, FILTER_TIMELINE),
    KEY_FILTER(chromakey, describe, .straightens_alpha = true),
    .configure = key_filter_configure,
    .uninit = key_filter_uninit,
};

const Twin chromakey_twin = {"chromakey", &chromakey_filter.type, FOLLOWS_SIZE};
