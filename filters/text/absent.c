#include "absent.h"

#include <string.h>

#include <libavutil/log.h>
#include <libavutil/macros.h>

#include "filters/text/text_config.h"

void explain_absent_filter(const char *name)
{
    static const struct {
        int built;
        const char *name, *option, *libraries;
    } filters[] = {
        {HAS_SUBTITLES, "subtitles_cuvf", "subtitles", "libass, Fontconfig, libavformat and libavcodec"},
        {HAS_DRAWTEXT, "drawtext_cuvf", "drawtext", "FreeType, HarfBuzz, FriBidi and Fontconfig"},
    };
    for (size_t i = 0; i < FF_ARRAY_ELEMS(filters); i++) {
        if (!filters[i].built && !strcmp(name, filters[i].name))
            av_log(NULL, AV_LOG_ERROR,
                   "This cuvf was built without %s. Install the development files of %s, and build it again with "
                   "-D%s=enabled.\n",
                   name, filters[i].libraries, filters[i].option);
    }
}
