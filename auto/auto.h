/* cuvf --auto: moves a graph's stock filters to the GPU.
 *
 * Before negotiation, supplied.c and borders.c add what stock FFmpeg would lack. checkpoint.c stops libavfilter once it
 * has configured that graph, so every link is as stock would have it and anything wrong has been said in stock's
 * words. plan.c then chooses the filters to move, trial.c tries their twins, and wiring.c joins them up.
 */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

/* If --auto was asked for, adds the filters that it supplies and starts to watch the inputs. */
void auto_start(void);

/* Whether it was, and the ffmpeg tool's command line looks as if a filter may move. */
bool auto_may_move(void);

/* Whether --auto was asked for, and the graph has video. */
bool auto_is_on(const AVFilterGraph *graph);

/* These two take the place of the stock avfilter_graph_config(). */
int auto_prepare(AVFilterGraph *graph);
int auto_configure(AVFilterGraph *graph, void *log);
