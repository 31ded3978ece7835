#pragma once

/* Tries cuvf's idea of libavfilter's private structs on the running library. Returns NULL, or the step that failed. */
const char *self_check(void);
