#include "ass_keys.h"

#include <stdbool.h>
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

static bool is_time(const char *field)
{
    field += strspn(field, " \t");
    for (const char *mark = "::."; *mark; mark++) {
        field += *field == '-';
        if (!av_isdigit(*field) || *(field += strspn(field, "0123456789")) != *mark)
            return false;
        field++;
    }
    return av_isdigit(*field);
}

int first_untimed_dialogue(const char *script)
{
    for (int number = 1; *script; number++) {
        const char *end = script + strcspn(script, "\r\n");
        const char *field;
        int times = 0;
        const bool is_dialogue = av_strstart(script + strspn(script, " \t"), "Dialogue:", &field);
        for (; is_dialogue && field < end; field += strcspn(field, ",\r\n") + 1)
            times += is_time(field);
        if (is_dialogue && times < 2)
            return number;
        script = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    }
    return 0;
}
