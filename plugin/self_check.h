/* Holds what cuvf assumes of libavfilter against the running library. Each returns NULL, or the step that failed. */
#pragma once

/* Only reads, and logs nothing. */
const char *self_check_layout(void);

/* After that one: runs a frame through a trial graph, whose stock filters log at the verbose and debug levels. */
const char *self_check_behaviour(void);
