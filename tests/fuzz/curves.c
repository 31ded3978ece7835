/* Reads the input as a curve's points and as a Photoshop file, and checks the curves that come of it. */
// sources: video/lut/acv.c video/lut/spline.c
// packages: libavutil
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/target.h"
#include "video/lut/curve_set.h"

static void check_curve(Spline *curve)
{
    for (int is_monotone = 0; is_monotone < 2; is_monotone++) {
        spline_fit(curve, is_monotone);
        for (const SplinePoint *point = curve->points; point < curve->points + curve->count - 1; point++) {
            const double width = point[1].x - point->x;
            const double middle = spline_piece_value(point, width / 2);
            REQUIRE(fabs(spline_piece_value(point, width) - point[1].y) < 1e-6 && isfinite(middle));
            REQUIRE(!is_monotone || (middle - point->y) * (middle - point[1].y) < 1e-12);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static CurveSet set;
    av_log_set_callback(count_errors);
    char *text = strndup((const char *)data, size);
    FILE *file = fmemopen((void *)data, size, "rb");
    REQUIRE(text && file);

    errors = 0;
    int status = spline_parse(set.curves, "input", text, NULL);
    REQUIRE(errors == (status < 0));
    check_curve(set.curves);

    errors = 0;
    status = curve_set_read_acv(&set, file, "input.acv", NULL);
    REQUIRE(errors == (status < 0));
    for (int i = 0; i < CURVE_COUNT; i++) {
        check_curve(&set.curves[i]);
        set.curves[i].count = 0;
    }
    fclose(file);
    free(text);
    return 0;
}
