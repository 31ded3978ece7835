#include "tools/bench/bench.h"

#define ON_CODES 1.8
#define THROUGH_RGB 3.5
#define FOUR_FUSED 5

#define GRADE(name, filter, options, most)                                                          \
    {                                                                                               \
        name, "nv12", filter "_cuvf=" options, .must_floor = (most), .cpu_twin = filter "=" options \
    }

BENCH_CASES(GRADE("lut", "lut", "c0=negval", ON_CODES),
            GRADE("lutyuv", "lutyuv", "y=gammaval(0.8):u=val*0.9+13", ON_CODES),
            {"lutyuv-p010", "p010", "lutyuv_cuvf=y=gammaval(0.8):u=val*0.9+51", .must_floor = ON_CODES},
            GRADE("negate", "negate", "y+u+v", ON_CODES), GRADE("colormatrix", "colormatrix", "bt601:bt709", ON_CODES),
            GRADE("vignette", "vignette", "PI/5", ON_CODES), GRADE("noise", "noise", "alls=16:allf=t+u", ON_CODES),
            GRADE("lutrgb", "lutrgb", "r=negval:g=gammaval(0.8)", THROUGH_RGB),
            GRADE("curves", "curves", "vintage", THROUGH_RGB),
            GRADE("colorchannelmixer", "colorchannelmixer", ".393:.769:.189:0:.349:.686:.168:0:.272:.534:.131",
                  THROUGH_RGB),
            GRADE("colorlevels", "colorlevels", "0.05:0.05:0.05", THROUGH_RGB),
            GRADE("colortemperature", "colortemperature", "4500", THROUGH_RGB),
            GRADE("colortemperature-pl", "colortemperature", "4500:pl=1", THROUGH_RGB),
            GRADE("colorbalance", "colorbalance", "rs=-0.05:bs=0.07", THROUGH_RGB),
            GRADE("vibrance", "vibrance", "0.4", THROUGH_RGB),
            {"fused-four_grades", "nv12",
             "colortemperature_cuvf=5000,colorbalance_cuvf=rs=-0.05:bs=0.07,curves_cuvf=vintage,vibrance_cuvf=0.4",
             .must_floor = FOUR_FUSED},
            {"fused-look", "nv12", "curves_cuvf=vintage,eq_cuvf=1.1,vignette_cuvf,noise_cuvf=alls=8:allf=t",
             .must_floor = FOUR_FUSED})
