/* The rows with a model need it installed: cuvf get-model vmaf_v0.6.1, and vmaf_v1.0.16_3d0h. */
#include "tools/bench/bench.h"

#define MODEL(version) SCORED("libvmaf_cuvf=model=version=" version)
#define FEATURE(name) SCORED("libvmaf_cuvf=model=:feature=name=" name)

/* The limits are 15 and 8 times libvmaf's speed on 16 cores. tools/bench/vmaf times that too. */
BENCH_CASES({"vmaf", "nv12", MODEL("vmaf_v0.6.1"), .must_microseconds = 1418, .frames_read = 2 * LUMA},
            {"vmaf-p010", "p010", MODEL("vmaf_v0.6.1"), .frames_read = 2 * LUMA},
            {"vmaf-v1", "nv12", MODEL("vmaf_v1.0.16_3d0h"), .must_microseconds = 1984, .frames_read = 2},
            {"vmaf-v1-p010", "p010", MODEL("vmaf_v1.0.16_3d0h"), .frames_read = 2},
            {"vmaf-vif", "nv12", FEATURE("vif"), .frames_read = 2 * LUMA},
            {"vmaf-adm", "nv12", FEATURE("adm"), .frames_read = 2 * LUMA},
            {"vmaf-motion", "nv12", FEATURE("motion"), .frames_read = 2 * LUMA},
            {"vmaf-cambi", "nv12", FEATURE("cambi"), .frames_read = LUMA},
            {"vmaf-speed-chroma", "nv12", FEATURE("speed_chroma"), .frames_read = 2 * (1 - LUMA)},
            {"vmaf-psnr", "nv12", FEATURE("psnr"), .frames_read = 2})
