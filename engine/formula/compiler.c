/* One walk over the tree, which works out what it can and writes steps for the rest. It cannot fail: the parser has
 * counted the steps and slots that it would need if nothing were known. */
#include <libavutil/common.h>

#include "tree.h"

/* Nodes to visit in loops that are run here, in the hope that they are the same for all samples. */
#define LOOP_ALLOWANCE 200000

typedef struct Value {
    enum { KNOWN, IN_SLOT, IN_HAND } where;
    double number;
    int slot;
    uint64_t owner; /* the bit of the register whose slot that is */
} Value;

typedef struct Registers {
    uint64_t known; /* the others are in their slots */
    double numbers[MAX_REGISTERS];
} Registers;

typedef struct Compiler {
    const Node *nodes;
    const double *variables;
    FormulaStep *steps;
    int count;
    Registers registers;
    int waiting; /* spare slots in use */
    int slot_count;
    uint8_t register_slots[MAX_REGISTERS], spare_slots[FORMULA_MAX_SLOTS]; /* 0 until needed */
    int visits_left;
} Compiler;

static const Value in_hand = {IN_HAND};

static Value compile(Compiler *compiler, int index);

static Value known(double number)
{
    return (Value){KNOWN, number};
}

static int slot_for(Compiler *compiler, uint8_t *slot)
{
    if (!*slot)
        *slot = (uint8_t)compiler->slot_count++;
    return *slot;
}

static FormulaStep *emit(Compiler *compiler, int code, int place, Value operand)
{
    FormulaStep *step = &compiler->steps[compiler->count++];
    *step = (FormulaStep){.code = code,
                          .operand = operand.where == IN_SLOT ? operand.slot : NO_SLOT,
                          .place = place,
                          .number = operand.number};
    return step;
}

static void take(Compiler *compiler, Value value)
{
    if (value.where != IN_HAND)
        emit(compiler, CODE_TAKE, 0, value);
}

static void put(Compiler *compiler, int slot, Value value)
{
    emit(compiler, value.where == IN_HAND ? CODE_PUT : CODE_COPY, slot, value);
}

/* The caller gives the slot back. */
static Value set_aside(Compiler *compiler, Value value)
{
    const int slot = slot_for(compiler, &compiler->spare_slots[compiler->waiting++]);
    put(compiler, slot, value);
    return (Value){IN_SLOT, .slot = slot};
}

static Value load(Compiler *compiler, int index)
{
    if (compiler->registers.known & REGISTER_BIT(index))
        return known(compiler->registers.numbers[index]);
    return (Value){IN_SLOT, .slot = slot_for(compiler, &compiler->register_slots[index]), REGISTER_BIT(index)};
}

static Value store(Compiler *compiler, int index, Value value)
{
    Registers *registers = &compiler->registers;
    registers->numbers[index] = value.number;
    registers->known = (registers->known & ~REGISTER_BIT(index)) | (value.where == KNOWN ? REGISTER_BIT(index) : 0);
    if (value.where != KNOWN)
        put(compiler, slot_for(compiler, &compiler->register_slots[index]), value);
    return value;
}

/* Where paths part or meet, a register that differs between them has to be in its slot. */
static void settle(Compiler *compiler, uint64_t changing)
{
    Registers *registers = &compiler->registers;
    for (uint64_t rest = changing & registers->known; rest; rest &= rest - 1) {
        const int index = __builtin_ctzll(rest);
        put(compiler, slot_for(compiler, &compiler->register_slots[index]), known(registers->numbers[index]));
    }
    registers->known &= ~changing;
}

static int source_of(const Compiler *compiler, const Node *node)
{
    const int plane = (int)compiler->variables[VARIABLE_PLANE];
    return node->index < OWN_PLANE ? node->index : plane + (node->index == OWN_PLANE ? 0 : SECOND_PICTURE);
}

static bool is_slot(Value value, int slot)
{
    return value.where == IN_SLOT && value.slot == slot;
}

static Value apply(Compiler *compiler, const Node *node, Value first, Value second)
{
    int code = node->kind;
    if (code < CODE_READ && first.where == KNOWN && second.where == KNOWN)
        return known(operation_value(code, first.number, second.number));
    if (code == CODE_READ && is_slot(first, SLOT_X) && is_slot(second, SLOT_Y)) {
        emit(compiler, CODE_READ_HERE, source_of(compiler, node), in_hand);
        return in_hand;
    }
    if (code == CODE_POW && second.where == KNOWN && second.number == 2)
        code = CODE_SQUARE;
    const bool swapped = second.where == IN_HAND;
    if (!swapped)
        take(compiler, first);
    emit(compiler, code, source_of(compiler, node), swapped ? first : second)->swapped = swapped;
    return in_hand;
}

/* One that takes a single argument has 0 for the other. */
static Value compile_operation(Compiler *compiler, const Node *node)
{
    const int early = runs_backwards(&compiler->nodes[node->arguments[0]], &compiler->nodes[node->arguments[1]]);
    const Node *late = &compiler->nodes[node->arguments[!early]];
    Value values[2];
    values[early] = compile(compiler, node->arguments[early]);
    const bool waits = late->spares >= 0 && (values[early].where == IN_HAND || values[early].owner & late->touches);
    const Value aside = waits ? set_aside(compiler, values[early]) : values[early];
    const int count = compiler->count;
    values[!early] = compile(compiler, node->arguments[!early]);
    compiler->waiting -= waits;
    if (waits && compiler->count == count)
        compiler->count--;
    else
        values[early] = aside;
    return apply(compiler, node, values[0], values[1]);
}

static Value compile_if(Compiler *compiler, const Node *node)
{
    const Value condition = compile(compiler, node->arguments[0]);
    if (condition.where == KNOWN)
        return compile(compiler, node->arguments[condition.number == 0 ? 2 : 1]);
    const uint64_t changing = compiler->nodes[node->arguments[1]].writes | compiler->nodes[node->arguments[2]].writes;
    take(compiler, condition);
    settle(compiler, changing);
    FormulaStep *to_else = emit(compiler, CODE_SKIP_IF_ZERO, 0, in_hand);
    take(compiler, compile(compiler, node->arguments[1]));
    settle(compiler, changing);
    FormulaStep *to_end = emit(compiler, CODE_SKIP, 0, in_hand);
    to_else->target = compiler->count;
    take(compiler, compile(compiler, node->arguments[2]));
    settle(compiler, changing);
    to_end->target = compiler->count;
    return in_hand;
}

/* Whether the loop ended without a step being written. Otherwise all is as before. */
static __attribute__((noinline)) bool run_loop(Compiler *compiler, const Node *node)
{
    const Registers before = compiler->registers;
    const int count = compiler->count;
    while (compiler->visits_left > 0 && compiler->count == count) {
        const Value condition = compile(compiler, node->arguments[0]);
        if (condition.where != KNOWN || compiler->count != count)
            break;
        if (condition.number == 0)
            return true;
        compile(compiler, node->arguments[1]);
    }
    compiler->registers = before;
    compiler->count = count;
    return false;
}

static void compile_loop(Compiler *compiler, const Node *node)
{
    settle(compiler, node->writes);
    const int top = compiler->count;
    take(compiler, compile(compiler, node->arguments[0]));
    settle(compiler, node->writes);
    FormulaStep *to_end = emit(compiler, CODE_SKIP_IF_ZERO, 0, in_hand);
    compile(compiler, node->arguments[1]);
    settle(compiler, node->writes);
    emit(compiler, CODE_REPEAT, 0, in_hand)->target = top;
    to_end->target = compiler->count;
}

static void compile_keep(Compiler *compiler, const Node *node)
{
    Value kept = load(compiler, node->index);
    const bool waits = kept.where != KNOWN;
    kept = waits ? set_aside(compiler, kept) : kept;
    compile(compiler, node->arguments[0]);
    store(compiler, node->index, kept);
    compiler->waiting -= waits;
}

static Value compile(Compiler *compiler, int index)
{
    const Node *node = &compiler->nodes[index];
    compiler->visits_left--;
    switch (node->kind) {
    case NODE_NUMBER:
        return known(node->number);
    case NODE_VARIABLE:
        return known(compiler->variables[node->index]);
    case NODE_SLOT:
        return (Value){IN_SLOT, .slot = node->index};
    case NODE_LOAD:
        return load(compiler, node->index);
    case NODE_STORE:
        return store(compiler, node->index, compile(compiler, node->arguments[0]));
    case NODE_THEN:
        compile(compiler, node->arguments[0]);
        return compile(compiler, node->arguments[1]);
    case NODE_IF:
        return compile_if(compiler, node);
    case NODE_LOOP:
        if (!run_loop(compiler, node))
            compile_loop(compiler, node);
        return known(0);
    case NODE_KEEP:
        compile_keep(compiler, node);
        return known(0);
    case CODE_READ_HERE:
        emit(compiler, CODE_READ_HERE, source_of(compiler, node), in_hand);
        return in_hand;
    default:
        return compile_operation(compiler, node);
    }
}

int formula_compile(const Formula *formula, const double variables[VARIABLE_COUNT], FormulaStep *steps, int *slots)
{
    /* A register that nothing stores to is 0. The others are never read before they are. */
    Compiler compiler = {formula->nodes,
                         variables,
                         steps,
                         .registers.known = ~formula->nodes[formula->root].writes & USER_REGISTER_BITS,
                         .slot_count = FIRST_FREE_SLOT,
                         .visits_left = LOOP_ALLOWANCE};
    take(&compiler, compile(&compiler, formula->root));
    emit(&compiler, CODE_END, 0, in_hand);
    *slots = FFMAX(*slots, compiler.slot_count);
    return compiler.count;
}
