/* What the filters that change primaries and transfers share. */
#pragma once

#include "engine/options.h"
#include "engine/pass_filter.h"

#define PRIMARIES_CHOICES(group)                                                                      \
    CHOICE(group, "bt709", AVCOL_PRI_BT709), CHOICE(group, "bt470m", AVCOL_PRI_BT470M),               \
        CHOICE(group, "bt470bg", AVCOL_PRI_BT470BG), CHOICE(group, "smpte170m", AVCOL_PRI_SMPTE170M), \
        CHOICE(group, "smpte240m", AVCOL_PRI_SMPTE240M), CHOICE(group, "film", AVCOL_PRI_FILM),       \
        CHOICE(group, "bt2020", AVCOL_PRI_BT2020), CHOICE(group, "smpte431", AVCOL_PRI_SMPTE431),     \
        CHOICE(group, "smpte432", AVCOL_PRI_SMPTE432), CHOICE(group, "jedec-p22", AVCOL_PRI_EBU3213), \
        CHOICE(group, "ebu3213", AVCOL_PRI_EBU3213)

#define HDR_TRANSFER_CHOICES(group)                                                            \
    CHOICE(group, "smpte2084", AVCOL_TRC_SMPTE2084), CHOICE(group, "pq", AVCOL_TRC_SMPTE2084), \
        CHOICE(group, "arib-std-b67", AVCOL_TRC_ARIB_STD_B67), CHOICE(group, "hlg", AVCOL_TRC_ARIB_STD_B67)

#define TRANSFER_CHOICES(group)                                                                             \
    CHOICE(group, "bt709", AVCOL_TRC_BT709), CHOICE(group, "smpte170m", AVCOL_TRC_SMPTE170M),               \
        CHOICE(group, "smpte240m", AVCOL_TRC_SMPTE240M), CHOICE(group, "bt2020-10", AVCOL_TRC_BT2020_10),   \
        CHOICE(group, "bt2020-12", AVCOL_TRC_BT2020_12), CHOICE(group, "xvycc", AVCOL_TRC_IEC61966_2_4),    \
        CHOICE(group, "iec61966-2-4", AVCOL_TRC_IEC61966_2_4), CHOICE(group, "gamma22", AVCOL_TRC_GAMMA22), \
        CHOICE(group, "bt470m", AVCOL_TRC_GAMMA22), CHOICE(group, "gamma28", AVCOL_TRC_GAMMA28),            \
        CHOICE(group, "bt470bg", AVCOL_TRC_GAMMA28), CHOICE(group, "srgb", AVCOL_TRC_IEC61966_2_1),         \
        CHOICE(group, "iec61966-2-1", AVCOL_TRC_IEC61966_2_1), CHOICE(group, "linear", AVCOL_TRC_LINEAR),   \
        HDR_TRANSFER_CHOICES(group)

/* The primaries and transfer that options ask for. Either may be unspecified, to keep the input's. */
typedef struct Retagging {
    int primaries, transfer;
    bool changed; /* for the last frame */
} Retagging;

/* Refuses numbers that name nothing. */
int retagging_check(const Retagging *tags, void *state);

/* The three parts of a filter's PassOps that set the tags and drop the side data that they make untrue. */
void retagging_shape(const Retagging *tags, PassFilter *filter);
void retagging_describe(Retagging *tags, Pass *pass);
void retagging_finish(const Retagging *tags, AVFrame *output);

/* In shape. An override says what the samples really are. By default they are converted to what they claim to be. */
void override_input_range(Pass *pass, enum AVColorRange range);
void override_input_matrix(Pass *pass, enum AVColorSpace matrix);

/* PQ and HLG are defined on BT.2020, whatever the picture's size. */
void assume_bt2020_for_hdr(Video *video);
