#include "tools/bench/bench.h"

/* The bottom input is some frames ahead, so that it does not come from the L2 cache. */
#define TWO "split[top][later];[later]trim=start_frame=8,setpts=PTS-STARTPTS[bottom];[top][bottom]"
#define TWO_READ .frames_read = 2, .frames_written = 1
#define BLEND(options) TWO "blend_cuvf=" options, TWO_READ, .must_floor = 1.8

#define GEQ(options) "geq_cuvf=" options, .cpu_twin = "geq=" options, .width = 1920, .height = 1080, .must_twin = 40
#define CHROMA ":cb='p(X,Y)'"

BENCH_CASES({"blend-screen-nv12", "nv12", BLEND("all_mode=screen"), .cpu_twin = TWO "blend=all_mode=screen"},
            {"blend-screen-p010", "p010", BLEND("all_mode=screen")},
            {"blend-normal-nv12", "nv12", BLEND("all_opacity=0.3")},
            {"blend-softlight-nv12", "nv12", BLEND("all_mode=softlight:all_opacity=0.7")},
            {"blend-softlight-p010", "p010", BLEND("all_mode=softlight:all_opacity=0.7")},
            {"blend-vividlight-nv12", "nv12", BLEND("all_mode=vividlight")},
            {"blend-expr-nv12", "nv12", TWO "blend_cuvf=all_expr='A*(X/W)+B*(1-X/W)'", TWO_READ},
            {"tblend-nv12", "nv12", "tblend_cuvf=all_mode=average", TWO_READ, .must_floor = 1.8,
             .cpu_twin = "tblend=all_mode=average"},
            {"geq-mirror", "nv12", GEQ("'p(W-X,Y)'")},
            {"geq-waves", "nv12", GEQ("'p(X,Y)*(0.75+0.25*sin(X/20+T)*cos(Y/20))'" CHROMA)},
            {"geq-vignette", "nv12", GEQ("'p(X,Y)*exp(-pow(hypot(X/W-0.5,Y/H-0.5),2.5))'" CHROMA)},
            {"geq-sums", "nv12", GEQ("'(psum(X+4,Y+4)-psum(X-5,Y+4)-psum(X+4,Y-5)+psum(X-5,Y-5))/81'" CHROMA)})
