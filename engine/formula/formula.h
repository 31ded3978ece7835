/* FFmpeg's expression language, for expressions that are worked out at each sample.
 *
 * Text is parsed once into a tree, and all that can be wrong with it is found then. For each plane of each frame the
 * tree is compiled to bytecode, less whatever is the same for all samples. Neither step needs a GPU.
 */
#pragma once

#include <stdbool.h>

#include "kernels/formula/bytecode.h"

#define FORMULA_MAX_LENGTH 65536
#define FORMULA_MAX_NESTING 100 /* of brackets */
#define FORMULA_MAX_DEPTH 1000  /* of operations that each work on the last one's result */
#define FORMULA_MAX_STEPS 262144

/* Sources 0 to 3 are the planes of the first picture, and 4 to 7 those of the second. These two follow the plane. */
enum { SECOND_PICTURE = 4, OWN_PLANE = 8, OWN_PLANE_OF_SECOND };

/* Those that are the same throughout a plane. */
typedef enum FormulaVariable {
    VARIABLE_W,
    VARIABLE_H,
    VARIABLE_SW,
    VARIABLE_SH,
    VARIABLE_N,
    VARIABLE_T,
    VARIABLE_P,
    VARIABLE_PLANE,
    VARIABLE_CLOCK,
    VARIABLE_COUNT
} FormulaVariable;

typedef struct FormulaDialect {
    const char *variables;              /* with ", " between them */
    const char *readers[OWN_PLANE + 1]; /* the function that reads each source, or NULL */
    bool has_sums;                      /* each also comes with "sum" at the end of its name */
    bool as_stock;                      /* with the running FFmpeg's faults, such as a minus that is lost */
    /* Set for an expression that FFmpeg has refused, to find out where: the filter's own functions, listed like the
     * variables. The tree is then of no use. */
    const char *checked_functions;
} FormulaDialect;

/* Starts zeroed, which means that there is none. */
typedef struct Formula {
    struct Node *nodes;
    int node_count, capacity;
    int root;
    int most_steps;  /* of a program */
    unsigned summed; /* a bit for each source whose sums it reads */
} Formula;

typedef struct FormulaFault {
    int place; /* in the text, from 0 */
    char reason[640];
} FormulaFault;

/* After a failure the formula is empty, and for AVERROR(EINVAL) the fault is filled in. */
int formula_parse(Formula *formula, const char *text, const FormulaDialect *dialect, FormulaFault *fault);

/* As "at character 5 ('Z')", or "at the end". */
#define FAULT_PLACE_SIZE 64
const char *fault_place(const FormulaFault *fault, const char *text, char place[FAULT_PLACE_SIZE]);

void formula_free(Formula *formula);

/* Returns the count of steps. `slots` is raised to what they need. */
int formula_compile(const Formula *formula, const double variables[VARIABLE_COUNT], FormulaStep *steps, int *slots);
