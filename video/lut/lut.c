#include "lut.h"

#include <errno.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/mem.h>

#include "formats.h"

static const struct {
    const char *extension;
    int (*read)(LutReader *reader, Lut *lut);
} formats[] = {{".cube", read_cube}, {".1dlut", read_cube}, {".3dl", read_3dl}, {".csp", read_csp}};

int lut_read(Lut *lut, FILE *file, const char *name, void *log)
{
    *lut = (Lut){.curves.max = {1, 1, 1}, .cube.max = {1, 1, 1}};
    const char *extension = strrchr(name, '.');
    int (*read)(LutReader * reader, Lut * lut) = NULL;
    for (size_t i = 0; extension && i < FF_ARRAY_ELEMS(formats); i++)
        read = av_strcasecmp(extension, formats[i].extension) ? read : formats[i].read;
    if (!read) {
        av_log(log, AV_LOG_ERROR, "%s: a LUT file's name must end in .cube, .3dl, .1dlut or .csp\n", name);
        return AVERROR(EINVAL);
    }
    LutReader reader;
    lut_reader_init(&reader, file, name, log);
    const int status = read(&reader, lut);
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
