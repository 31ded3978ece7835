#include "tools/bench/bench.h"

#define KEYED(filter, arguments) #filter "_cuvf=" arguments, .must_floor = 1.8, .cpu_twin = #filter "=" arguments
#define GREEN "green:0.1:0.1"

/* The mask is some frames ahead, so that it does not come from the L2 cache. Only its luma is read. */
#define MERGED                                                                        \
    "split[a][b];[b]trim=start_frame=8,setpts=PTS-STARTPTS[m];[a][m]alphamerge_cuvf", \
        .must_floor = 1.8, .frames_read = 2.5 / 1.5, .frames_written = 2.5 / 1.5

BENCH_CASES({"chromakey-nv12", "nv12", KEYED(chromakey, GREEN), .peer = "chromakey_cuda=" GREEN, .must_peer = 1.5},
            {"chromakey-p010", "p010", KEYED(chromakey, GREEN)},
            {"chromakey-yuva420p", "yuva420p", KEYED(chromakey, GREEN), .frames_read = 1.5 / 2.5, .frames_written = 1},
            {"colorkey-nv12", "nv12", KEYED(colorkey, GREEN)}, {"colorkey-rgb0", "rgb0", KEYED(colorkey, GREEN)},
            {"despill-nv12", "nv12", KEYED(despill, "green")}, {"despill-rgb0", "rgb0", KEYED(despill, "green")},
            {"alphamerge-nv12", "nv12", MERGED}, {"alphamerge-p010", "p010", MERGED},
            {"alphaextract-yuva420p", "yuva420p", "alphaextract_cuvf", .must_floor = 1.8, .frames_read = 1 / 2.5,
             .frames_written = 1.5 / 2.5})
