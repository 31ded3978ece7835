#include "lut.h"

#include <errno.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/mem.h>

#include "formats.h"

int lut_read(Lut *lut, FILE *file, const char *name, void *log)
{
    *lut = (Lut){.curves.max = {1, 1, 1}, .cube.max = {1, 1, 1}};
    const char *extension = strrchr(name, '.');
    const bool is_cube = extension && !av_strcasecmp(extension, ".cube");
    if (!is_cube && !(extension && !av_strcasecmp(extension, ".3dl"))) {
        av_log(log, AV_LOG_ERROR, "%s: a LUT file's name must end in .cube or .3dl\n", name);
        return AVERROR(EINVAL);
    }
    LutReader reader;
    lut_reader_init(&reader, file, name, log);
    const int status = is_cube ? read_cube(&reader, lut) : read_3dl(&reader, lut);
    if (status < 0)
        lut_free(lut);
    return status;
}

int lut_load(Lut *lut, const char *path, void *log)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        const int status = AVERROR(errno);
        *lut = (Lut){0};
        av_log(log, AV_LOG_ERROR, "cannot open the LUT file %s: %s\n", path, av_err2str(status));
        return status;
    }
    const int status = lut_read(lut, file, path, log);
    fclose(file);
    return status;
}

void lut_free(Lut *lut)
{
    av_free(lut->curves.entries);
    av_free(lut->cube.entries);
    *lut = (Lut){0};
}
