/* What depends on how cuvf came into the process. Each way has a file that defines these: loader/part/ for the shared
 * library, plugin/linked_wrapped.c for the static one, and plugin/linked_ahead.c for the tests and the benchmark. */
#pragma once

/* FFmpeg's own version of an interposed function; NULL if there is none. */
void *stock_function(const char *name);

/* Code that needs libraries beside FFmpeg's. */
typedef enum Module { MODULE_DRAWTEXT, MODULE_SUBTITLES, MODULE_MODELS, MODULE_ONNX, MODULE_COUNT } Module;

/* Opens the module's libraries, which nothing may call before. Returns NULL, or a line on what is missing. */
const char *module_problem(Module module);

/* Each way calls this once, before any interposed function. The top room defines it. */
void library_start(void);
