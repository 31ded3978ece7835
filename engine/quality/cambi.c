/* The cambi feature: how visible the banding in a picture is. From Tandon, Afonso, Sole and Krasula, "CAMBI:
 * Contrast-aware Multiscale Banding Index" (2021), with the changes that libvmaf has made since. */
#include <math.h>
#include <string.h>

#include "cambi_plan.h"
#include "feature.h"

#define LEAST_SIDE 216 /* the longer one */
#define USUAL_SHARE 0.6
#define USUAL_DISPLAY "bt1886"

typedef struct Size {
    int width, height;
} Size;

typedef struct Cambi {
    Feature feature;
    double ceiling;
    Size encode_size, source_size;
    int encode_depth;
    int window_at_4k;
    double pooled_share, own_pooled_share; /* libvmaf has two names for this, and for the display */
    char *display, *own_display;
    CambiViewing viewing;
    char *heatmaps_path;
    int with_reference;
    int halves_from;

    CambiPlan distorted, reference;
} Cambi;

#define AT(field) offsetof(Cambi, field)
static const FeatureSetting settings[] = {
    {"cambi_max_val", "cmxv", SETTING_NUMBER, AT(ceiling), 1000, 0, 1000, .names_scores = true},
    {"enc_width", "encw", SETTING_INT, AT(encode_size.width), 0, 180, 7680, .names_scores = true},
    {"enc_height", "ench", SETTING_INT, AT(encode_size.height), 0, 150, 7680, .names_scores = true},
    {"enc_bitdepth", "encbd", SETTING_INT, AT(encode_depth), 0, 6, 16, .names_scores = true},
    {"src_width", "srcw", SETTING_INT, AT(source_size.width), 0, 320, 7680, .names_scores = true},
    {"src_height", "srch", SETTING_INT, AT(source_size.height), 0, 200, 4320, .names_scores = true},
    {"window_size", "ws", SETTING_INT, AT(window_at_4k), 65, 15, 127, .names_scores = true},
    {"topk", NULL, SETTING_NUMBER, AT(pooled_share), USUAL_SHARE, 0.0001, 1, .names_scores = true},
    {"cambi_topk", "ctpk", SETTING_NUMBER, AT(own_pooled_share), USUAL_SHARE, 0.0001, 1, .names_scores = true},
    {"tvi_threshold", "tvit", SETTING_NUMBER, AT(viewing.least_change), 0.019, 0.0001, 1, .names_scores = true},
    {"cambi_vis_lum_threshold", "vlt", SETTING_NUMBER, AT(viewing.least_nits), 0, 0, 300, .names_scores = true},
    {"max_log_contrast", "mlc", SETTING_INT, AT(viewing.log2_largest_step), 2, 0, 5, .names_scores = true},
    {"heatmaps_path", NULL, SETTING_TEXT, AT(heatmaps_path)},
    {"full_ref", NULL, SETTING_BOOL, AT(with_reference)},
    {"eotf", NULL, SETTING_TEXT, AT(display), .preset_text = USUAL_DISPLAY, .names_scores = true},
    {"cambi_eotf", "ceot", SETTING_TEXT, AT(own_display), .preset_text = USUAL_DISPLAY, .names_scores = true},
    {"cambi_high_res_speedup", "hrs", SETTING_INT, AT(halves_from), 0, 0, 2160, .names_scores = true},
    {0},
};

static const ScoreName score_names[] = {
    {"Cambi_feature_cambi_score", "cambi"},
    {"cambi_source", "cambi_source", .is_plain = true},
    {"cambi_full_reference", "cambi_full_reference", .is_plain = true},
    {0},
};

static int check_settings(Cambi *self)
{
    const bool has_own = strcmp(self->own_display, USUAL_DISPLAY) != 0;
    const char *display = has_own ? self->own_display : self->display;
    self->viewing.is_pq = !strcmp(display, "pq");
    if (!self->viewing.is_pq && strcmp(display, USUAL_DISPLAY) != 0)
        return FEATURE_ERROR(&self->feature, "cambi.%s must be bt1886 or pq, not '%.40s'.",
                             has_own ? "cambi_eotf" : "eotf", display);
    return self->heatmaps_path ? FEATURE_ERROR(&self->feature, "cambi.heatmaps_path is not supported. Leave it out.")
                               : 0;
}

static Size given_or(Size given, Size otherwise)
{
    return given.width && given.height ? given : otherwise;
}

/* The setting names the least 16:9 picture that is halved. As in libvmaf, any other value means never. */
static bool is_halved(const Cambi *self, Size size)
{
    const int rows = self->halves_from;
    return (rows == 1080 || rows == 1440 || rows == 2160) && size.width * size.height >= rows * 16 / 9 * rows;
}

static int start_plan(const Cambi *self, CambiPlan *plan, GpuStream *stream, const Image *image, Size size, bool halves)
{
    if (size.width < LEAST_SIDE && size.height < LEAST_SIDE)
        return FEATURE_ERROR(&self->feature, "cambi needs a width or a height of at least %d, not %dx%d.", LEAST_SIDE,
                             size.width, size.height);
    const int window = self->window_at_4k * (size.width + size.height) / (3840 + 2160);
    *plan =
        (CambiPlan){.width = size.width,
                    .height = size.height,
                    .window = (halves ? (window + 1) / 2 : window) | 1,
                    .halves = halves,
                    .undithers = (self->encode_depth ? self->encode_depth : image->layout.depth) < 10,
                    .pooled_share = self->pooled_share != USUAL_SHARE ? self->pooled_share : self->own_pooled_share};
    if (plan->window / 2 > CAMBI_MAX_RADIUS)
        return FEATURE_ERROR(&self->feature,
                             "At %dx%d, cambi's window is %d pixels wide, and %d is the most. Lower window_size.",
                             size.width, size.height, plan->window, 2 * CAMBI_MAX_RADIUS + 1);
    return cambi_plan_start(plan, stream, image, &self->viewing);
}

static int start(Feature *feature, GpuStream *stream, const PicturePair *pair)
{
    Cambi *self = (Cambi *)feature;
    const Component *luma = &pair->distorted.components[0];
    const Size picture = {luma->x.count, luma->y.count};
    const Size source = given_or(self->source_size, picture);
    Size encode = given_or(self->encode_size, picture);
    if (encode.width > picture.width || encode.height > picture.height)
        encode = picture;
    const bool halves = is_halved(self, encode);

    feature->result_size = (1 + self->with_reference) * CAMBI_RESULT_SIZE;
    int status = check_settings(self);
    if (status >= 0 && (source.width - encode.width) * (source.height - encode.height) < 0)
        status = FEATURE_ERROR(&self->feature,
                               "cambi's src_width and src_height (%dx%d) exceed the encode's %dx%d on one side only.",
                               source.width, source.height, encode.width, encode.height);
    if (status >= 0)
        status = start_plan(self, &self->distorted, stream, &pair->distorted, encode, halves);
    if (status >= 0 && self->with_reference)
        status = start_plan(self, &self->reference, stream, &pair->reference, source, halves);
    return status;
}

static int measure(Feature *feature, GpuStream *stream, const PicturePair *pair, DeviceAddress results)
{
    const Cambi *self = (Cambi *)feature;
    const int status = cambi_plan_run(&self->distorted, stream, &pair->distorted, results);
    if (status < 0 || !self->with_reference)
        return status;
    return cambi_plan_run(&self->reference, stream, &pair->reference, results + CAMBI_RESULT_SIZE);
}

static void score(Feature *feature, const void *results, double *scores)
{
    const Cambi *self = (Cambi *)feature;
    const double distorted = cambi_plan_score(&self->distorted, results);
    scores[0] = fmin(distorted, self->ceiling);
    if (!self->with_reference)
        return;
    const double reference = cambi_plan_score(&self->reference, (const char *)results + CAMBI_RESULT_SIZE);
    scores[1] = fmin(reference, self->ceiling);
    scores[2] = fmin(fmax(distorted - reference, 0), self->ceiling);
}

static void close_plans(Feature *feature, GpuStream *stream)
{
    Cambi *self = (Cambi *)feature;
    cambi_plan_free(&self->distorted, stream);
    cambi_plan_free(&self->reference, stream);
}

const FeatureType cambi_feature = {.name = "cambi",
                                   .size = sizeof(Cambi),
                                   .settings = settings,
                                   .scores = score_names,
                                   .start = start,
                                   .measure = measure,
                                   .score = score,
                                   .close = close_plans};
