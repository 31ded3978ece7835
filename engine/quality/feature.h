/* One kind of measurement that VMAF models are made from. A feature turns pairs of pictures into a few numbers for each
 * frame. It knows nothing of filters, models or logs. */
#pragma once

#include <libavutil/error.h>
#include <libavutil/log.h>

#include "engine/pass/image.h"
#include "hwctx/stream.h"

#define FEATURE_MAX_SCORES 24

typedef struct Feature Feature;

/* Every pair of a job is alike: the same size and layout, YUV or grey, 8 to 12 bits, with aligned planes. */
typedef struct PicturePair {
    Image reference, distorted;
} PicturePair;

/* As libvmaf's options: booleans and integers are kept in an int, numbers in a double and text in a char *. */
typedef enum SettingKind { SETTING_BOOL, SETTING_INT, SETTING_NUMBER, SETTING_TEXT } SettingKind;
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that in which tables are written
typedef struct FeatureSetting {
    const char *name, *alias; /* the alias may be NULL */
    SettingKind kind;
    size_t offset; /* in the feature's state */
    double preset, least, most;
    const char *preset_text;
    bool names_scores; /* a value other than the preset is added to the scores' keys */
} FeatureSetting;

typedef struct ScoreName {
    const char *name; /* as models have it */
    const char *key;  /* as logs have it */
    bool is_plain;    /* the settings are not added to the key */
} ScoreName;

typedef struct FeatureType {
    const char *name;
    size_t size;                    /* of the state, which has a Feature at its head and starts zeroed */
    const FeatureSetting *settings; /* up to one with no name */
    const ScoreName *scores;        /* likewise, in the order of logs */
    bool temporal;                  /* it needs every frame, also those that n_subsample leaves out */

    /* Checks the settings against the pictures, allocates and sets `result_size`. The context is
     * current. The pair's samples are not to be read. */
    int (*start)(Feature *feature, GpuStream *stream, const PicturePair *pair);

    /* Queues kernels that leave `result_size` bytes at `results`, which is zeroed device memory, aligned to 16. The
     * pictures are gone afterwards. Work for later frames may be queued, on the same stream, before `score` is called.
     */
    int (*measure)(Feature *feature, GpuStream *stream, const PicturePair *pair, DeviceAddress results);

    /* Makes a frame's scores from those bytes. They start as NAN, which stands for "not given". */
    void (*score)(Feature *feature, const void *results, double *scores);

    /* Optional, after the last frame, for scores that depend on other frames. There is a row for each frame measured,
     * `stride` doubles apart. */
    void (*finish)(Feature *feature, double *rows, size_t stride, int64_t frames);

    /* Optional. The stream is idle. `start` may have failed, or not have been called. */
    void (*close)(Feature *feature, GpuStream *stream);

    /* Optional, for numbers that are given only for the whole job. They too start as NAN. */
    const ScoreName *totals;
    void (*sum_up)(Feature *feature, double *totals);
} FeatureType;

struct Feature {
    const FeatureType *type;
    void *log;
    size_t result_size;
};

/* Logs one line, and gives AVERROR(EINVAL). */
#define FEATURE_ERROR(feature, format, ...) \
    (av_log((feature)->log, AV_LOG_ERROR, format "\n", ##__VA_ARGS__), AVERROR(EINVAL))

extern const FeatureType vif_feature, adm_feature, motion_feature, cambi_feature, speed_chroma_feature, psnr_feature;
