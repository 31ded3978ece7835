/* fieldmatch_cuvf: gives one field of each frame the neighbouring field that belongs with it. */
#include <libavutil/pixdesc.h>

#include <libavutil/timestamp.h>

#include "engine/fields/rows.h"
#include "engine/fields/tally.h"
#include "engine/options.h"
#include "plugin/quirks.h"

/* Where the other field comes from. The last two replace the field that the first three keep. */
typedef enum Match { P, C, N, B, U, MATCH_COUNT, P_OR_C } Match;
enum { PC, PC_N, PC_U, PC_N_UB, PCN, PCN_UB };
enum { COMBS_NEVER, COMBS_AT_CUTS, COMBS_ALWAYS };
#define UNKNOWN (-1)

typedef struct FieldMatch {
    FieldFilter base;
    int order, mode, has_clean_source, field, matches_chroma, band[2];
    double scene_percent;
    int comb_rule, comb_log, comb_threshold, combs_chroma, block[2], combed_pixels;

    bool follows_cut;
    /* For the present turn. */
    bool replaces_odd_rows, is_mirrored;
    int combs[MATCH_COUNT];
} FieldMatch;

#define STATE FieldMatch
static const AVOption options[] = {
    OPTION_CHOICE("order", order, "order", -1, -1, 1, "which field comes first"),
    CHOICE("order", "auto", -1),
    CHOICE("order", "bff", 0),
    CHOICE("order", "tff", 1),
    OPTION_CHOICE("mode", mode, "mode", PC_N, PC, PCN_UB, "which matches are tried"),
    CHOICE("mode", "pc", PC),
    CHOICE("mode", "pc_n", PC_N),
    CHOICE("mode", "pc_u", PC_U),
    CHOICE("mode", "pc_n_ub", PC_N_UB),
    CHOICE("mode", "pcn", PCN),
    CHOICE("mode", "pcn_ub", PCN_UB),
    OPTION_BOOL("ppsrc", has_clean_source, 0, "measure the first input, and take the fields from a second"),
    OPTION_CHOICE("field", field, "field", -1, -1, 1, "the field to find a match for"),
    CHOICE("field", "auto", -1),
    CHOICE("field", "bottom", 0),
    CHOICE("field", "top", 1),
    OPTION_BOOL("mchroma", matches_chroma, 1, "compare chroma too"),
    OPTION_INT("y0", band[0], 0, 0, INT_MAX, "first row of a band that is not compared"),
    OPTION_INT("y1", band[1], 0, 0, INT_MAX, "last row of that band"),
    OPTION_DOUBLE("scthresh", scene_percent, 12, 0, 100, "a change of scene differs more, in percent"),
    OPTION_CHOICE("combmatch", comb_rule, "combmatch", COMBS_AT_CUTS, COMBS_NEVER, COMBS_ALWAYS,
                  "when combing is looked for"),
    CHOICE("combmatch", "none", COMBS_NEVER),
    CHOICE("combmatch", "sc", COMBS_AT_CUTS),
    CHOICE("combmatch", "full", COMBS_ALWAYS),
    OPTION_CHOICE("combdbg", comb_log, "combdbg", 0, 0, 2, "log the combing of these matches"),
    CHOICE("combdbg", "none", 0),
    CHOICE("combdbg", "pcn", 1),
    CHOICE("combdbg", "pcnub", 2),
    OPTION_INT("cthresh", comb_threshold, 9, -1, 255, "a combed pixel differs more from the rows beside it"),
    OPTION_BOOL("chroma", combs_chroma, 0, "look for combing in chroma too"),
    OPTION_INT("blockx", block[0], 16, 4, 512, "width of a block"),
    OPTION_INT("blocky", block[1], 16, 4, 512, "height of a block"),
    OPTION_INT("combpel", combed_pixels, 80, 0, INT_MAX, "combed pixels in one block that make a frame combed"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    FieldMatch *self = (FieldMatch *)filter;
    self->base.gpu.earlier = self->base.gpu.later = 1;
    self->base.gpu.lead = self->has_clean_source;
    if (self->combed_pixels > self->block[0] * self->block[1])
        return FILTER_ERROR(filter, "combpel is %d, but a block of blockx by blocky has only %d pixels.",
                            self->combed_pixels, self->block[0] * self->block[1]);
    const int status = tally_check_block(filter, self->block);
    return status < 0 ? status : filter_add_inputs(filter, 1 + self->has_clean_source);
}

/* The modes name their matches for the field that comes first. For the other, before and after change places. */
static Match as_named(const FieldMatch *self, Match match)
{
    static const Match mirrored[] = {[P] = N, [C] = C, [N] = P, [B] = U, [U] = B};
    return self->is_mirrored ? mirrored[match] : match;
}

static const AVFrame *partner(const Turn *turn, int input, Match match)
{
    return turn_nearest(turn, match == C ? 0 : match == P || match == B ? -1 : 1)->inputs[input];
}

static Weave weave_for(const FieldMatch *self, const Turn *turn, int input, Match match)
{
    Weave weave = {{turn->inputs[input], turn->inputs[input]}, .step = 1};
    weave.frames[self->replaces_odd_rows != (match >= B)] = partner(turn, input, match);
    return weave;
}

static int compare(const FieldMatch *self, Turn *turn, Match first, Match second, bool looks_for_cut)
{
    const AVFrame *const candidates[] = {turn->inputs[0], partner(turn, 0, first), partner(turn, 0, second)};
    Tallying tallying;
    int status = tally_begin(&tallying, turn, NULL);
    tallying.params.field = self->replaces_odd_rows;
    tallying.params.band_top = self->band[0];
    tallying.params.band_bottom = self->band[1];
    if (status >= 0 && (status = tally_fit(&tallying, candidates, self->matches_chroma)) >= 0 && looks_for_cut)
        status = tally_differences(&tallying, (const AVFrame *[]){turn->inputs[0], partner(turn, 0, N)}, false);
    return tally_end(&tallying, status);
}

static int process(Filter *filter, Turn *turn)
{
    FieldMatch *self = (FieldMatch *)filter;
    const bool top_first = top_comes_first(turn->inputs[0], self->order);
    self->replaces_odd_rows = self->field < 0 ? top_first : self->field;
    self->is_mirrored = self->replaces_odd_rows != top_first;
    for (Match match = P; match < MATCH_COUNT; match++)
        self->combs[match] = UNKNOWN;
    return compare(self, turn, C, as_named(self, P), self->comb_rule == COMBS_AT_CUTS);
}

static int measure_combing(FieldMatch *self, Turn *turn, Match match)
{
    if (self->combs[match] != UNKNOWN)
        return 0;
    const Weave weave = weave_for(self, turn, 0, match);
    Tallying tallying;
    int status = tally_begin(&tallying, turn, self->block);
    tallying.params.threshold = self->comb_threshold;
    status = tally_end(&tallying, status < 0 ? status : tally_combing(&tallying, weave.frames, self->combs_chroma));
    if (status >= 0 && (status = turn_wait(turn)) >= 0)
        self->combs[match] = (int)tally_of(turn)->peak;
    return status;
}

/* Moves on to another match only if that is far less combed, and passes for progressive. */
static int try_by_combing(FieldMatch *self, Turn *turn, Match *match)
{
    static const Match further[][4] = {[PC] = {P_OR_C, C},       [PC_N] = {N, C},     [PC_U] = {U, C},
                                       [PC_N_UB] = {N, U, B, C}, [PCN] = {P_OR_C, C}, [PCN_UB] = {U, B, C}};
    int status = measure_combing(self, turn, *match);
    for (const Match *next = further[self->mode]; status >= 0 && *next != C; next++) {
        const Match other = as_named(self, *next != P_OR_C ? *next : *match == as_named(self, P) ? C : P);
        status = measure_combing(self, turn, other);
        const int old = self->combs[*match];
        const int new = self->combs[other];
        if (new < self->combed_pixels && old - new >= 30 && old > new *(old > self->combed_pixels ? 2 : 3))
            *match = other;
    }
    return status;
}

static int choose(FieldMatch *self, Turn *turn, Match *match, bool *at_cut)
{
    const Video video = video_of_frame(turn->inputs[0]);
    const bool before_cut = (int64_t)tally_of(turn)->difference >
                            tally_threshold(turn, (int64_t)video.width * video.height, self->scene_percent);
    *at_cut = before_cut || (self->follows_cut && turn->place);
    self->follows_cut = before_cut;
    *match = second_fits_better(tally_of(turn)) ? as_named(self, P) : C;

    int status = 0;
    if (self->mode >= PCN && (status = compare(self, turn, *match, as_named(self, N), false)) >= 0 &&
        (status = turn_wait(turn)) >= 0 && second_fits_better(tally_of(turn)))
        *match = as_named(self, N);
    for (Match each = P; status >= 0 && self->comb_log && each <= (self->comb_log == 1 ? N : U); each++)
        status = measure_combing(self, turn, each);
    if (status >= 0 && self->comb_log)
        av_log(self->base.gpu.filter.log, AV_LOG_INFO, "COMBS: %3d %3d %3d %3d %3d\n", self->combs[P], self->combs[C],
               self->combs[N], self->combs[B], self->combs[U]);
    return status >= 0 && (*at_cut || self->comb_rule == COMBS_ALWAYS) ? try_by_combing(self, turn, match) : status;
}

static int collect(Filter *filter, Turn *turn)
{
    FieldMatch *self = (FieldMatch *)filter;
    const GpuFilter *gpu = turn->gpu;
    Match match;
    bool at_cut;
    int status = choose(self, turn, &match, &at_cut);
    if (status < 0)
        return status;
    const int *combs = self->combs;
    const bool is_combed = combs[match] >= self->combed_pixels;
    /* A deinterlacer does best with the frame as it came. */
    if (is_combed && self->comb_rule == COMBS_ALWAYS && !(filter->as_stock && STOCK_HAS_OLD_INVERSE_TELECINE))
        match = C;
    const Weave weave = weave_for(self, turn, gpu->lead, match);
    AVFrame *output;
    if ((status = match == C ? turn_pass_on(turn, gpu->lead, &output)
                             : turn_weave(turn, &weave, turn->inputs[gpu->lead], &output)) < 0)
        return status;

    frame_set_fields(output, is_combed, is_combed ? self->replaces_odd_rows : frame_is_top_first(output));
    if (is_combed)
        av_log(filter->log, AV_LOG_WARNING, "Frame #%" PRId64 " at %s is still interlaced\n", turn->number,
               av_ts2timestr(turn->inputs[0]->pts, &gpu->inputs[0].time_base));
    av_log(filter->log, AV_LOG_DEBUG, "SC:%d | COMBS: %3d %3d %3d %3d %3d (combpel=%d) match=%d combed=%s\n", at_cut,
           combs[P], combs[C], combs[N], combs[B], combs[U], self->combed_pixels, match, is_combed ? "YES" : "NO");
    return 0;
}

const GpuFilterType fieldmatch_filter = {
    GPU_FILTER("fieldmatch_cuvf", "Match fields for inverse telecine on the GPU.", options, FILTER_DYNAMIC_INPUTS),
    FIELD_FILTER,
    .init = init,
    .process = process,
    .collect = collect,
};

/* The stock filter looks at all chroma as if it were 4:2:0, and so decides otherwise. */
static int adapt(Swap *swap)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(swap->inputs->format);
    if (!format->log2_chroma_w || (!format->log2_chroma_h && setting_given(&swap->settings, "chroma")))
        return swap_refuse(swap, "%s might be matched differently", format->name);
    return 0;
}

const Twin fieldmatch_twin = {"fieldmatch", &fieldmatch_filter.type, .adapt = adapt};
