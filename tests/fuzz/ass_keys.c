/* Respelling an ASS script's keys changes nothing but letter case, and the case that they had does not matter. */
// sources: engine/text/ass_keys.c
// packages: libavutil
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "engine/text/ass_keys.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *given = av_strndup((const char *)data, size), *script = av_strdup(given);
    respell_ass_keys(script);
    REQUIRE(!av_strcasecmp(script, given));
    REQUIRE(!av_stristart(given, "dialogue:", NULL) || av_strstart(script, "Dialogue:", NULL));
    REQUIRE(!first_untimed_dialogue(script) || strstr(script, "Dialogue:"));
    av_free(script);
    av_free(given);
    return 0;
}
