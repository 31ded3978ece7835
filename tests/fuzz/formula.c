/* Parses and compiles the input as an expression, and checks that the kernel could run the result. */
// sources: engine/formula/arithmetic.c engine/formula/compiler.c engine/formula/functions.c
// sources: engine/formula/names.c engine/formula/parser.c engine/formula/tree.c
// packages: libavutil
#include <stdlib.h>
#include <string.h>

#include "engine/formula/formula.h"
#include "tests/fuzz/target.h"

static void check_program(const Formula *formula, double n)
{
    const double variables[VARIABLE_COUNT] = {[VARIABLE_W] = 64, [VARIABLE_N] = n, [VARIABLE_PLANE] = 3};
    FormulaStep *steps = malloc(formula->most_steps * sizeof(*steps));
    int slots = 0;
    REQUIRE(steps);
    const int count = formula_compile(formula, variables, steps, &slots);
    REQUIRE(count <= formula->most_steps && slots <= FORMULA_MAX_SLOTS && steps[count - 1].code == CODE_END);
    for (int i = 0; i < count - 1; i++) {
        const FormulaStep *step = &steps[i];
        REQUIRE(step->code > CODE_END && step->code < CODE_COUNT &&
                (step->operand == NO_SLOT || step->operand < slots));
        if (step->code == CODE_REPEAT)
            REQUIRE(step->target >= 0 && step->target < i);
        else if (step->code < CODE_PUT)
            REQUIRE(step->target > i && step->target < count);
        else if (step->code <= CODE_COPY)
            REQUIRE(step->place >= FIRST_FREE_SLOT && step->place < slots);
        else if (step->code == CODE_READ_HERE || step->code >= CODE_READ)
            REQUIRE(step->place < OWN_PLANE);
    }
    free(steps);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const FormulaDialect dialect = {"X, Y, W, N, A, B", {"lum", [OWN_PLANE] = "p"}, true, size % 2};
    char *text = strndup(size ? (const char *)data : "", size);
    REQUIRE(text);
    Formula formula;
    FormulaFault fault;
    if (formula_parse(&formula, text, &dialect, &fault) < 0) {
        REQUIRE(!formula.nodes && fault.place >= 0 && (size_t)fault.place <= strlen(text) && *fault.reason);
    } else {
        check_program(&formula, 0);
        check_program(&formula, 5);
        formula_free(&formula);
    }
    free(text);
    return 0;
}
