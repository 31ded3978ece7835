#include "tools/bench/bench.h"

/* For one field, a deinterlacer reads two frames, and half of the third. */
#define ONE_FIELD .source = "interlace", .frames_read = 2.5, .frames_written = 1
#define BOTH_FIELDS .source = "interlace", .frames_read = 3, .frames_written = 2
#define DVD .source = "telecine"

BENCH_CASES({"yadif", "nv12", "yadif_cuvf", "yadif_cuda", .must_peer = 2.5, .cpu_twin = "yadif", ONE_FIELD},
            {"yadif-fields", "nv12", "yadif_cuvf=1", "yadif_cuda=1", .must_peer = 2.5, BOTH_FIELDS},
            {"yadif-p010", "p010", "yadif_cuvf", "yadif_cuda", ONE_FIELD},
            {"bwdif", "nv12", "bwdif_cuvf=0", "bwdif_cuda=0", .must_peer = 2.5, .cpu_twin = "bwdif=0", ONE_FIELD},
            {"bwdif-fields", "nv12", "bwdif_cuvf=1", "bwdif_cuda=1", .must_peer = 2.5, BOTH_FIELDS},
            {"bwdif-p010", "p010", "bwdif_cuvf=0", "bwdif_cuda=0", ONE_FIELD},
            {"idet", "nv12", "idet_cuvf", .cpu_twin = "idet", .source = "interlace", .frames_read = 3},
            {"fieldmatch", "nv12", "fieldmatch_cuvf", .cpu_twin = "fieldmatch", DVD, .frames_read = 2.5,
             .frames_written = 0.4},
            {"decimate", "nv12", "decimate_cuvf", .cpu_twin = "decimate", DVD, .frames_read = 2},
            {"inverse-telecine", "nv12", "fieldmatch_cuvf,yadif_cuvf=deint=interlaced,decimate_cuvf",
             .must_microseconds = 1e6 / 2000, .cpu_twin = "fieldmatch,yadif=deint=interlaced,decimate", DVD,
             .width = 1920, .height = 1080},
            {"interlace", "nv12", "interlace_cuvf", .frames_read = 1, .frames_written = 0.5},
            {"separatefields", "nv12", "separatefields_cuvf", .frames_read = 1, .frames_written = 1},
            {"fieldorder", "nv12", "setfield=bff,fieldorder_cuvf"})
