#include "tools/bench/bench.h"

/* A SubRip file with one line that stays for 99 hours, as a data: address so that no file is needed. */
#define LINE                                                                                                          \
    "=filename='data\\:text/plain,1\n00\\:00\\:00,000 --> 99\\:00\\:00,000\nThe quick brown fox jumps over the lazy " \
    "dog.'"

BENCH_CASES({"subtitles", "nv12", "subtitles_cuvf" LINE, .cpu_twin = "subtitles" LINE, .must_floor = 0.5,
             .writable = true},
            {"subtitles-p010", "p010", "subtitles_cuvf" LINE, .must_floor = 0.5, .writable = true})
