/* despill_cuvf: takes out the colour that a green or blue screen has cast on the subject. */
#include <libavutil/pixdesc.h>

#include "engine/keys/key_filter.h"
#include "engine/options.h"

DECLARE_KEY_KERNELS(despill);

enum { RED, GREEN, BLUE };

typedef struct Despill {
    KeyFilter base;
    int is_blue;
    float mix, expand;
    float gains[3], brightness;
    int sets_alpha;
} Despill;

#define STATE Despill
#define AMOUNT(name, field, value, low, high, help) \
    OPTION(FLOAT, name, field, help, .default_val.dbl = (value), .min = (low), .max = (high), RUNTIME)
static const AVOption options[] = {
    OPTION_CHOICE("type", is_blue, "type", 0, 0, 1, "the screen's colour", RUNTIME),
    CHOICE("type", "green", 0),
    CHOICE("type", "blue", 1),
    AMOUNT("mix", mix, 0.5, 0, 1, "red's share in the level above which that colour is spill"),
    AMOUNT("expand", expand, 0, 0, 1, "how much of the third colour's share is left out"),
    AMOUNT("red", gains[RED], 0, -100, 100, "how much of the spill is added to red"),
    AMOUNT("green", gains[GREEN], -1, -100, 100, "to green"),
    AMOUNT("blue", gains[BLUE], 0, -100, 100, "to blue"),
    AMOUNT("brightness", brightness, 0, -10, 10, "to all three"),
    OPTION_BOOL("alpha", sets_alpha, 0, "make alpha 1 less the spill", RUNTIME),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Despill *self = (Despill *)filter;
    self->base.adds_no_alpha = !self->sets_alpha;
    return 0;
}

static int options_changed(Filter *filter)
{
    const Despill *self = (Despill *)filter;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(self->base.out_format);
    if (self->sets_alpha && self->base.has_formats && !(format->flags & AV_PIX_FMT_FLAG_ALPHA))
        return FILTER_ERROR(filter, "The output is %s, which has no alpha: give alpha=1 from the start.", format->name);
    return 0;
}

static int describe(void *state, KeyWork *work)
{
    const Despill *self = state;
    void *log = self->base.gpu.filter.log;
    KeyParams *params = &work->params;
    Affine to_rgb;
    Matrix from_rgb;
    int status = key_decoding(&work->in, AVCOL_SPC_RGB, &to_rgb, log);
    if (status < 0 || (status = matrix_between(AVCOL_SPC_RGB, work->out.matrix, &from_rgb, log)) < 0)
        return status;

    /* The kernel has the screen's colour first. */
    const int colours[] = {self->is_blue ? BLUE : GREEN, RED, self->is_blue ? GREEN : BLUE};
    Matrix order = {0};
    for (int i = 0; i < 3; i++) {
        order.at[i][colours[i]] = 1;
        params->spill_gains[i] = self->gains[colours[i]] + self->brightness;
    }
    affine_store(affine_then(to_rgb, affine_of(order)), params->enter);
    affine_store(affine_then(affine_of(matrix_product(from_rgb, matrix_inverse(order))), image_encoding(&work->out)),
                 params->leave);
    params->spill_weights[0] = self->mix;
    params->spill_weights[1] = (1 - self->mix) * (1 - self->expand);
    params->keeps_alpha = !self->sets_alpha && work->in.layout.has_alpha == work->out.layout.has_alpha;
    params->alpha_gain = self->sets_alpha ? -1 : 0;
    return 0;
}

const GpuFilterType despill_filter = {
    GPU_FILTER("despill_cuvf", "Remove the spill of a green or blue screen on the GPU.", options, FILTER_TIMELINE),
    KEY_FILTER(despill, describe),
    .init = init,
    .configure = key_filter_configure,
    .options_changed = options_changed,
    .uninit = key_filter_uninit,
};

const Twin despill_twin = {"despill", &despill_filter.type, FOLLOWS_SIZE};
