#include "tools/bench/bench.h"

#define DRAWN(filter, arguments) #filter "_cuvf=" arguments, .cpu_twin = #filter "=" arguments, .writable = true

BENCH_CASES({"drawbox-outline-nv12", "nv12", DRAWN(drawbox, "iw/4:ih/4:iw/2:ih/2:red")},
            {"drawbox-whole-nv12", "nv12", DRAWN(drawbox, "c=black@0.5:t=fill")},
            {"drawgrid-nv12", "nv12", DRAWN(drawgrid, "w=iw/3:h=ih/3:t=2:c=white@0.5")},
            {"delogo-nv12", "nv12", DRAWN(delogo, "40:40:400:200"), .must_floor = 0.5})
