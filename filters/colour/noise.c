/* noise_cuvf: grain, with the twin's strength and statistics. */
#include <libavutil/lfg.h>
#include <libavutil/pixdesc.h>

#include "engine/colour/adjustment.h"
#include "engine/colour/grading.h"

#define SEED_MASK 0xFFFFFF /* a float holds these exactly */
#define SLIP_ODDS 6        /* the pattern stands still at one sample in so many */

enum { UNIFORM = 1, TEMPORAL = 2, AVERAGED = 8, PATTERN = 16 };

typedef struct Settings {
    int seed, strength, flags;
} Settings;

typedef struct Noise {
    PassFilter base;
    Settings all, own[4];
    Settings chosen[4]; /* by component, not by plane */
    AVLFG dice[4];
    unsigned row_seeds[4][GRAIN_TERMS];
    AVBufferRef *table;
} Noise;

#define STRENGTH(name, field) OPTION_INT(name, field.strength, 0, 0, 100, "strength")
#define KIND(name, field) OPTION(FLAGS, name, field.flags, "the kind of noise", .max = 31, .unit = "flags")
#define SETTINGS(prefix, field)                                                                                  \
    OPTION_INT(prefix "_seed", field.seed, -1, -1, INT_MAX, "random seed"), STRENGTH(prefix "_strength", field), \
        STRENGTH(prefix "s", field), KIND(prefix "_flags", field), KIND(prefix "f", field)

#define STATE Noise
static const AVOption options[] = {
    SETTINGS("all", all),          SETTINGS("c0", own[0]),
    SETTINGS("c1", own[1]),        SETTINGS("c2", own[2]),
    SETTINGS("c3", own[3]),        CHOICE("flags", "a", AVERAGED),
    CHOICE("flags", "p", PATTERN), CHOICE("flags", "t", TEMPORAL),
    CHOICE("flags", "u", UNIFORM), COMMON_OPTIONS,
};

/* In 8-bit codes. Fractions are cut off where the twin does so, since that weakens faint noise. */
static int draw_grain(AVLFG *dice, const Settings *settings, int wave)
{
    const int strength = settings->strength;
    const int terms = settings->flags & AVERAGED ? GRAIN_TERMS : 1;
    const int sharers = settings->flags & PATTERN ? 2 : 1;
    const double pattern = (sharers - 1) * wave * strength;
    if (settings->flags & UNIFORM) {
        const int random = ((int)(av_lfg_get(dice) % strength) - strength / 2) / (sharers * terms);
        return (int)(random + pattern / 4 / terms);
    }
    double normal[2];
    av_bmg_get(dice, normal);
    return (int)(av_clipd(normal[0] * strength / sqrt(3) / sharers + 0.35 * pattern, INT8_MIN, INT8_MAX) / terms);
}

static void fill_ring(AVLFG *dice, const Settings *settings, uint8_t *ring)
{
    static const int wave[] = {0, 1, 0, -1};
    const int zero = settings->flags & AVERAGED ? GRAIN_TERM_ZERO : GRAIN_ZERO;
    for (int i = 0, phase = 0; i < GRAIN_LENGTH; i++, phase += av_lfg_get(dice) % SLIP_ODDS != 0)
        ring[i] = (uint8_t)(zero + draw_grain(dice, settings, wave[phase % 4]));
}

/* The options count planes. In a twin that may be one for both kinds of chroma. */
static int plane_of(const Noise *self, const Video *video, int component)
{
    const StockPlace *stock = self->base.gpu.filter.as_stock;
    if (stock)
        return component == ALPHA ? ALPHA : av_pix_fmt_desc_get(stock->inputs->format)->comp[component].plane;
    return planar_index(video_matrix(video) == AVCOL_SPC_RGB, component);
}

static int prepare(Noise *self, const Video *video)
{
    if (!(self->table = ready_table_alloc((size_t)4 * GRAIN_LENGTH)))
        return AVERROR(ENOMEM);
    uint8_t(*rings)[GRAIN_LENGTH] = (void *)((ReadyTable *)self->table->data)->data;
    for (int i = 0; i < 4; i++) {
        const Settings *own = &self->own[plane_of(self, video, i)];
        const Settings *chosen = &self->chosen[i];
        self->chosen[i] = (Settings){self->all.seed >= 0 ? self->all.seed : own->seed,
                                     self->all.strength ? self->all.strength : own->strength,
                                     self->all.flags ? self->all.flags : own->flags};
        av_lfg_init(&self->dice[i], (unsigned)chosen->seed + i * 0x9E3779B1U);
        if (chosen->strength)
            fill_ring(&self->dice[i], chosen, rings[i]);
        for (int term = 0; term < GRAIN_TERMS; term++)
            self->row_seeds[i][term] = av_lfg_get(&self->dice[i]);
    }
    return 0;
}

static void uninit(void *state)
{
    av_buffer_unref(&((Noise *)state)->table);
}

/* Temporal noise moves all its rows for each frame, but if it is averaged only those of one term. */
static void add_component(Noise *self, int component, ColourStep *step)
{
    const Settings *settings = &self->chosen[component];
    AVLFG *dice = &self->dice[component];
    if (!settings->strength)
        return;
    step->count |= HAS_GRAIN(component) | (settings->flags & AVERAGED ? GRAIN_IS_AVERAGED(component) : 0);
    if (settings->flags & TEMPORAL) {
        const unsigned term = settings->flags & AVERAGED ? av_lfg_get(dice) % GRAIN_TERMS : 0;
        self->row_seeds[component][term] = av_lfg_get(dice);
    }
    for (int term = 0; term < GRAIN_TERMS; term++)
        step->values[GRAIN_SEEDS + component % ALPHA * GRAIN_TERMS + term] =
            self->row_seeds[component][term] & SEED_MASK;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    Noise *self = state;
    const int status = self->table ? 0 : prepare(self, &pass->in);
    if (status < 0)
        return status;
    ColourStep colours = ready_table_step(COLOUR_OP_GRAIN, 0, self->table);
    colours.values[GRAIN_UNIT] =
        video_is_full_range(&pass->in) ? 1.0 / UINT8_MAX : codes_to_adjust(&pass->in).full_scale / UINT8_MAX;
    colours.values[GRAIN_AVERAGED_BIAS] = truncating_bias(&self->base, &pass->in);
    ColourStep alpha = colours;
    alpha.kind = COLOUR_OP_ALPHA_GRAIN;

    for (int i = 0; i < 3 + format_has_alpha(pass->in.format); i++)
        add_component(self, i, i == ALPHA ? &alpha : &colours);
    if (colours.count)
        colour_steps_on_codes(&pass->steps, &pass->in, colours);
    if (alpha.count)
        colour_steps_on_codes(&pass->steps, &pass->in, alpha);
    return 0;
}

const GpuFilterType noise_filter = PASS_FILTER("noise_cuvf", "Add noise on the GPU.", options, FILTER_TIMELINE,
                                               .uninit = uninit, .describe = describe);

const Twin noise_twin = {"noise", &noise_filter.type, FOLLOWS_SIZE};
