/* What the ffmpeg tool's command line says of graphs and outputs. In any other program it says nothing. */
#pragma once

#include <stdbool.h>

/* These three are for a word that is not the value of an option. */
bool names_output(const char *argument);
bool option_takes_value(const char *argument);
bool is_graph_option(const char *argument);

/* Whether any graph is in a file, so that its filters cannot be seen. */
bool command_has_graph_file(void);

/* Whether every output of the command is -f null, with no encoder. */
bool outputs_are_discarded(void);
