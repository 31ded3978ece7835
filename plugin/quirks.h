/* Where the running FFmpeg's filters differ from 9.0's, for twins that have to do as they would. */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>
#include <libavutil/cpu.h>

#ifdef __x86_64__
#define ARCH_IS_X86 1
#else
#define ARCH_IS_X86 0
#endif

/* Before FFmpeg 6.0, decimate keeps its input's time base, and fieldmatch a match that is still combed. */
#define STOCK_HAS_OLD_INVERSE_TELECINE (LIBAVFILTER_VERSION_MAJOR < 9)

/* Before FFmpeg 6.0, scale rounds a side that keeps the shape twice: to a whole number, and then to the divisor. */
#define STOCK_ROUNDS_SIZES_TWICE (LIBAVFILTER_VERSION_MAJOR < 9)

/* From FFmpeg 6.0, its `flags` win over swscale's `sws_flags`. */
#define STOCK_APPLIES_FLAGS_LAST (LIBAVFILTER_VERSION_MAJOR >= 9)

/* Before FFmpeg 6.0, NVDEC's frames are its own surfaces. From then on they are copies, unless a flag asks for that. */
#define STOCK_LENDS_SURFACES (LIBAVFILTER_VERSION_MAJOR < 9)

/* Before FFmpeg 6.1, drawtext spaces lines by their tallest glyph. */
#define STOCK_HAS_OLD_TEXT_LAYOUT (avfilter_version() < AV_VERSION_INT(9, 12, 100))

/* From FFmpeg 6.0, cropdetect prints its limit. */
#define STOCK_PRINTS_CROP_LIMIT (LIBAVFILTER_VERSION_MAJOR >= 9)

/* Before FFmpeg 6.1, xfade times the second input from the transition's last frame, and says that it ends there. */
#define STOCK_TIMES_XFADE_BY_ITS_END (avfilter_version() < AV_VERSION_INT(9, 12, 100))

/* Before FFmpeg 7.0, links have no colour tags, so filters draw in limited-range BT.601. Times are printed to six
 * digits. */
#define STOCK_READS_COLOUR_TAGS (LIBAVFILTER_VERSION_MAJOR >= 10)
#define STOCK_PRINTS_EXACT_TIMES (LIBAVFILTER_VERSION_MAJOR >= 10)

/* Before FFmpeg 7.0, the frames of any input decide enable=, which shows once the first input has ended. */
#define STOCK_ENABLES_BY_ANY_INPUT (LIBAVFILTER_VERSION_MAJOR < 10)

/* Before FFmpeg 7.1, a filter that pairs frames by time does not say when its output ends. */
#define STOCK_TIMES_PAIRED_END (avfilter_version() >= AV_VERSION_INT(10, 4, 0))

/* From FFmpeg 8.0, some filters drop side data that they make untrue, scale takes an untagged output for BT.601, and
 * subtitles follows the matrix in an ASS header. */
#define STOCK_DROPS_SIDE_DATA (LIBAVFILTER_VERSION_MAJOR >= 11)
#define STOCK_SCALES_BY_FRAME_TAGS (LIBAVFILTER_VERSION_MAJOR >= 11)
#define STOCK_READS_ASS_MATRIX (LIBAVFILTER_VERSION_MAJOR >= 11)

/* From FFmpeg 8.1, the detectors log under the instance's name. */
#define STOCK_DETECTORS_LOG_BY_INSTANCE (avfilter_version() >= AV_VERSION_INT(11, 14, 0))

/* Before FFmpeg 9.0, unsharp has a 256th of its strength on deep video. */
#define STOCK_SHARPENS_DEEP_VIDEO (LIBAVFILTER_VERSION_MAJOR >= 12)

/* Before FFmpeg 6.0, palettegen and paletteuse measure colours by their sRGB codes. */
#define STOCK_PALETTES_USE_OKLAB (avfilter_version() >= AV_VERSION_INT(9, 0, 0))

/* From FFmpeg 7.0, alphaextract tags its output as full range, and alphamerge warns of a mask that is not. */
#define STOCK_KNOWS_MASKS_ARE_FULL_RANGE (avfilter_version() >= AV_VERSION_INT(10, 0, 0))

/* From FFmpeg 6.1, tmix rounds a plain mean half up, and mpdecimate has `keep` and prints its count. */
#define STOCK_ROUNDS_MEANS_UP (avfilter_version() >= AV_VERSION_INT(9, 12, 100))
#define STOCK_PRINTS_KEEP_COUNT (avfilter_version() >= AV_VERSION_INT(9, 12, 100))

/* Before FFmpeg 7.0, select's prev_selected_n starts at 0. */
#define STOCK_STARTS_WITH_A_SELECTION (LIBAVFILTER_VERSION_MAJOR < 10)

/* Before FFmpeg 9.0, mpdecimate does not look at a frame that its limits make it keep, and compares later ones with it.
 */
#define STOCK_KEEPS_FRAMES_UNSEEN (LIBAVFILTER_VERSION_MAJOR < 12)

/* Before FFmpeg 7.1, geq's bilinear reads stop short of the last row and column. */
#define STOCK_GEQ_STOPS_SHORT (avfilter_version() < AV_VERSION_INT(10, 4, 0))

/* Before FFmpeg 6.0, scale cuts param0 and param1 to whole numbers. */
#define STOCK_TRUNCATES_KERNEL_PARAMS (LIBAVFILTER_VERSION_MAJOR < 9)

/* From FFmpeg 7.1, scale's n starts at 1, and a chroma position counts only along an axis that is subsampled. */
#define STOCK_SCALE_COUNTS_FROM_ONE (avfilter_version() >= AV_VERSION_INT(10, 4, 0))
#define STOCK_PLACES_ONLY_SUBSAMPLED_CHROMA (avfilter_version() >= AV_VERSION_INT(10, 4, 0))

/* From FFmpeg 7.1, scale takes a reference input. */
#define STOCK_SCALES_TO_A_REFERENCE (avfilter_version() >= AV_VERSION_INT(10, 4, 0))

/* From FFmpeg 8.1, zscale multiplies colours by alpha while it works. */
#define STOCK_ZSCALE_PREMULTIPLIES (avfilter_version() >= AV_VERSION_INT(11, 14, 0))

/* On a CPU with AVX-512, zscale's approximate SDR curves end at twice white. Elsewhere they go on. */
#define STOCK_ZSCALE_TOP_LIGHT (av_get_cpu_flags() & AV_CPU_FLAG_AVX512 && ARCH_IS_X86 ? 2 : 0)

typedef struct BwdifEdges {
    bool counts_bytes; /* in deep video it keeps twice as far from the top and bottom */
    bool in_time;      /* it uses the other frames at the edges of the first and last field too */
} BwdifEdges;

typedef struct ConvolutionQuirks {
    /* Past the right and the bottom it shows the last pixel again before the mirror image. */
    bool repeats_edge_3x3, repeats_edge;
    bool ignores_rdiv;
} ConvolutionQuirks;

/* Point releases changed these, so they are found by a trial. */
BwdifEdges stock_bwdif_edges(void);
ConvolutionQuirks stock_convolution_quirks(void);

/* FFmpeg 9.1 agrees on chroma siting for each link, which changes what stock filters do. No twin has been held against
 * that. */
bool stock_is_newer_than_twins(void);
