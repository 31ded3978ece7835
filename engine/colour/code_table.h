/* A filter that looks each component up in a table with an entry for every code. */
#pragma once

#include "engine/pass_filter.h"

enum TableSpace { OWN_COMPONENTS, RGB_COMPONENTS, YUV_COMPONENTS };

/* What a table is made for. There is no padding. */
typedef struct TableCodes {
    Video video; /* 4:4:4, with the depth, matrix and range of the codes */
    int highest;
    int components;
} TableCodes;

/* Gives one component's result, from 0 to `highest`, for each code. They come filled in with the codes. */
typedef int TableFill(void *state, const TableCodes *codes, int component, float *results);

/* The head of the filter's state. */
typedef struct TableFilter {
    PassFilter base;

    enum TableSpace space;
    bool interpolates; /* between codes, and then alpha is left alone */
    TableFill *fill;

    TableCodes codes;
    Layout origin; /* of the last frame, before an upload made it wider */
    bool is_current, changes_colours, changes_alpha;
    AVBufferRef *table;
} TableFilter;

/* In init, which also follows a command: the table is filled anew before its next use. */
void table_filter_start(TableFilter *self, enum TableSpace space, TableFill *fill);

/* The same for curves of R, G and B, which interpolate unless the filter is a twin. */
void table_filter_start_curves(TableFilter *self, TableFill *fill);

/* For the PassOps. */
int table_filter_shape(void *state, Pass *pass);
int table_filter_describe(void *state, const AVFrame *frame, Pass *pass);
void table_filter_uninit(void *state);
