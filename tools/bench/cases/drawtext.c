#include "tools/bench/bench.h"

#define STYLE ":fontsize=h/20:fontcolor=white:x=(w-tw)/2:y=h-2*lh"
#define CAPTION "=text=The quick brown fox jumps over the lazy dog:borderw=4" STYLE
#define CLOCK "=text='%{pts\\:hms}':box=1:boxcolor=black@0.5:boxborderw=12" STYLE
/* In colour only where such a font is installed. */
#define EMOJI "=text=The quick brown \U0001F98A jumps over the lazy \U0001F436\U0001F600:borderw=4" STYLE

BENCH_CASES({"drawtext", "nv12", "drawtext_cuvf" CAPTION, .cpu_twin = "drawtext" CAPTION, .must_floor = 0.5,
             .writable = true},
            {"drawtext-p010", "p010", "drawtext_cuvf" CAPTION, .must_floor = 0.5, .writable = true},
            {"drawtext-emoji", "nv12", "drawtext_cuvf" EMOJI, .writable = true},
            {"drawtext-clock", "nv12", "drawtext_cuvf" CLOCK, .cpu_twin = "drawtext" CLOCK, .writable = true})
