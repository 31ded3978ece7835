/* The filters that a build leaves out for want of libraries, so that naming one says what to install. */
#include "filters/optional_filters.h"
#include "plugin/filter.h"

const AbsentFilter absent_filters[] = {
#if !HAS_SUBTITLES
    {"subtitles_cuvf", "subtitles", "libass, Fontconfig, libavformat and libavcodec"},
    {"ass_cuvf", "subtitles", "libass, Fontconfig, libavformat and libavcodec"},
#endif
#if !HAS_DRAWTEXT
    {"drawtext_cuvf", "drawtext", "FreeType, HarfBuzz, FriBidi and Fontconfig"},
#endif
#if !HAS_VMAF
    {"libvmaf_cuvf", "vmaf", "Jansson"},
#endif
#if !HAS_ONNX
    {"onnx_cuvf", "onnx", "protobuf-c and its compiler"},
#endif
    {0},
};
