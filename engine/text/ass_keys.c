#include "ass_keys.h"

#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/macros.h>

void respell_ass_keys(char *script)
{
    static const char *const keys[] = {"Dialogue:",
                                       "Format:",
                                       "Style:",
                                       "ScriptType:",
                                       "PlayResX:",
                                       "PlayResY:",
                                       "LayoutResX:",
                                       "LayoutResY:",
                                       "Timer:",
                                       "WrapStyle:",
                                       "ScaledBorderAndShadow:",
                                       "Kerning:",
                                       "YCbCr Matrix:",
                                       "Language:",
                                       "fontname:"};
    for (char *line = script; *(line += strspn(line, " \t\r\n")); line += strcspn(line, "\r\n")) {
        for (size_t i = 0; i < FF_ARRAY_ELEMS(keys); i++) {
            if (av_stristart(line, keys[i], NULL))
                memcpy(line, keys[i], strlen(keys[i]));
        }
    }
}
