/* Photoshop's .acv format, of big-endian 16-bit numbers: a version, a count of curves, and for each a count of points
 * and their outputs and inputs. The master comes first. */
#include <errno.h>

#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/log.h>

#include "curve_set.h"

/* Negative past the end. */
static int next_number(FILE *file)
{
    uint8_t bytes[2];
    return fread(bytes, sizeof(bytes), 1, file) == 1 ? bytes[0] << 8 | bytes[1] : -1;
}

/* NULL, or what is wrong with the point after those that it has. */
static const char *read_curve(Spline *curve, FILE *file)
{
    const int count = next_number(file);
    if (count)
        curve->count = 0;
    const char *problem = count < 0 ? "is missing, since the file ends" : NULL;
    for (int i = 0; !problem && i < count; i++) {
        const int output = next_number(file);
        const int input = next_number(file);
        problem = input < 0 ? "is missing, since the file ends" : spline_add(curve, input / 255.0, output / 255.0);
    }
    return problem;
}

int curve_set_read_acv(CurveSet *set, FILE *file, const char *name, void *log)
{
    const int version = next_number(file);
    const int count = next_number(file);
    if (version < 0 || version > UINT8_MAX || count < 0) {
        av_log(log, AV_LOG_ERROR, "%s: the file does not start as Photoshop's curves do; save them as .acv\n", name);
        return AVERROR_INVALIDDATA;
    }
    for (int i = 0; i < FFMIN(count, CURVE_COUNT); i++) {
        Spline *curve = &set->curves[i ? i - 1 : MASTER_CURVE];
        const char *problem = read_curve(curve, file);
        if (problem) {
            av_log(log, AV_LOG_ERROR, "%s: point %d of curve %d %s\n", name, curve->count + 1, i + 1, problem);
            return AVERROR_INVALIDDATA;
        }
    }
    return 0;
}

int curve_set_load_acv(CurveSet *set, const char *path, void *log)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        const int status = AVERROR(errno);
        av_log(log, AV_LOG_ERROR, "cannot open the curves file %s: %s\n", path, av_err2str(status));
        return status;
    }
    const int status = curve_set_read_acv(set, file, path, log);
    fclose(file);
    return status;
}
