#include <stdio.h>
#include <string.h>

#include <libavutil/eval.h>
#include <libavutil/macros.h>

#include "tree.h"

#define NEEDS_ORDER "depends on the samples before it, so it cannot run on the GPU"

/* It tries points from 0 to the limit, ever finer, and then round the best so far, until it has seen both signs. Then
 * it halves that bracket. The order is FFmpeg's, so that of several roots the same one is found. */
static const char root[] =
    "keep(ld(0),set(limit,$1);set(low,set(high,-1));set(below,-set(above,1.7976931348623157e308));set(n,-1);"
    "loop(lt(n,1024)*not(gte(low,0)*gte(high,0)),"
    "st(0,if(lt(n,255),mirror(n)*limit/255,limit*0.9^(n-255)*(1-2*bitand(n,1))+if(bitand(n,2),low,high)));"
    "set(value,$0);set(n,n+1);"
    "if(lte(value,0)*gt(value,below),set(low,ld(0));set(below,value));"
    "if(gte(value,0)*lt(value,above),set(high,ld(0));set(above,value)));"
    "set(n,1000*gte(low,0)*gte(high,0));"
    "loop(st(0,(low+high)*0.5);n*not(eq(low,ld(0))+eq(high,ld(0))),"
    "set(value,$0);set(n,n-1);if(lte(value,0),set(low,ld(0)));if(gte(value,0),set(high,ld(0)));"
    "ifnot(eq(value,value),set(low,set(high,value));set(n,0))));"
    "if(lt(-below,above),low,high)";

static const char taylor[] = "set(x,$1);set(term,1);set(sum,set(n,0));"
                             "keep(ld($2),loop(lt(n,1000),st($2,n);set(value,$0);"
                             "set(before,sum);set(sum,sum+term*value);set(term,term*(x/set(n,n+1)));"
                             "if(eq(sum,before),if(value,set(n,1000)))));sum";

static const Function functions[] = {
    {"abs", 1, 1, CODE_ABS},
    {"floor", 1, 1, CODE_FLOOR},
    {"trunc", 1, 1, CODE_TRUNC},
    {"round", 1, 1, CODE_ROUND},
    {"sqrt", 1, 1, CODE_SQRT},
    {"exp", 1, 1, CODE_EXP},
    {"log", 1, 1, CODE_LOG},
    {"sin", 1, 1, CODE_SIN},
    {"cos", 1, 1, CODE_COS},
    {"tan", 1, 1, CODE_TAN},
    {"asin", 1, 1, CODE_ASIN},
    {"acos", 1, 1, CODE_ACOS},
    {"sinh", 1, 1, CODE_SINH},
    {"cosh", 1, 1, CODE_COSH},
    {"tanh", 1, 1, CODE_TANH},
    {"min", 2, 2, CODE_MIN},
    {"max", 2, 2, CODE_MAX},
    {"eq", 2, 2, CODE_EQ},
    {"gt", 2, 2, CODE_GT},
    {"gte", 2, 2, CODE_GTE},
    {"lt", 2, 2, CODE_LT},
    {"lte", 2, 2, CODE_LTE},
    {"mod", 2, 2, CODE_MOD},
    {"pow", 2, 2, CODE_POW},
    {"hypot", 2, 2, CODE_HYPOT},
    {"atan2", 2, 2, CODE_ATAN2},
    {"bitand", 2, 2, CODE_BITAND},
    {"bitor", 2, 2, CODE_BITOR},
    {"gcd", 2, 2, CODE_GCD},
    {"if", 2, 3, NODE_IF},
    {"ld", 1, 1, NODE_LOAD},
    {"st", 2, 2, NODE_STORE},

    {"ifnot", 2, 3, .definition = "if($0,$2,$1)"},
    {"not", 1, 1, .definition = "eq($0,0)"},
    {"ceil", 1, 1, .definition = "-floor(-$0)"},
    {"atan", 1, 1, .definition = "atan2($0,1)"},
    {"isinf", 1, 1, .definition = "eq(abs($0),inf)"},
    {"isnan", 1, 1, .definition = "not(lte($0,inf))"},
    {"time", 1, 1, .definition = "$0;CLOCK"},
    {"sgn", 1, 1, .definition = "set(x,$0);gt(x,0)-lt(x,0)", "x", .traits = FIRST_COMES_FIRST | RUNS_TWICE},
    {"sgn", 1, 1, .definition = "gt($0,0)-lt($0,0)"},
    {"between", 3, 3, .definition = "if(gte(set(x,$0),$1),lte(x,$2))", "x", .traits = FIRST_COMES_FIRST},
    {"squish", 1, 1, .definition = "1/(1+exp(4*$0))", .traits = MAY_LOSE_SIGN},
    {"gauss", 1, 1, .definition = "exp(set(x,$0)*x*-0.5)/sqrt(2*PI)", "x", .traits = FIRST_COMES_FIRST | MAY_LOSE_SIGN},
    {"lerp", 3, 3, .definition = "set(from,$0);from+($1-from)*$2", "from", .traits = FIRST_COMES_FIRST | MAY_LOSE_SIGN},
    {"clip", 3, 3, .definition = "set(x,$0);if(lte(set(low,$1),set(high,$2)),min(high,max(low,x)),nan)", "x, low, high",
     .traits = FIRST_COMES_FIRST | RUNS_TWICE},
    {"clip", 3, 3, .definition = "if(lte($0,inf)*lte(set(low,$1),set(high,$2)),min(max($0,low),high),nan)",
     "low, high"},
    {LOAD_BY_VALUE, 1, 1,
     .definition =
         "if(gte(set(i,$0),5),if(gte(i,7),if(gte(i,9),ld(9),if(gte(i,8),ld(8),ld(7))),if(gte(i,6),ld(6),ld(5))),"
         "if(gte(i,2),if(gte(i,4),ld(4),if(gte(i,3),ld(3),ld(2))),if(gte(i,1),ld(1),ld(0))))",
     "i", .traits = FIRST_COMES_FIRST},
    {"while", 2, 2, .definition = "set(last,nan);loop($0,set(last,$1));last", "last", .traits = MAY_LOSE_SIGN},
    {"taylor", 2, 3, .definition = taylor, "x, term, sum, n, value, before", .traits = MAY_LOSE_SIGN},
    {"root", 2, 2, .definition = root, "limit, low, high, below, above, n, value", .traits = MAY_LOSE_SIGN},

    {"random", .refusal = NEEDS_ORDER},
    {"randomi", .refusal = NEEDS_ORDER},
    {"print", .refusal = "cannot run on the GPU"},

    {"set", 2, 2, NODE_STORE, .traits = INTERNAL},
    {"keep", 2, 2, NODE_KEEP, .traits = INTERNAL},
    {"loop", 2, 2, NODE_LOOP, .traits = INTERNAL},
    {"mirror", 1, 1, CODE_MIRROR, .traits = INTERNAL},
};

const Function *find_function(const char *name, size_t length)
{
    for (const Function *function = functions; function < functions + FF_ARRAY_ELEMS(functions); function++) {
        if (!strncmp(function->name, name, length) && !function->name[length])
            return function;
    }
    return NULL;
}

/* Point releases have mended some, so this is found by a trial. */
bool stock_loses_sign(const Function *function)
{
    if (!(function->traits & MAY_LOSE_SIGN))
        return false;
    /* With these arguments each of them is positive, and while() runs once. */
    const char *first = !strcmp(function->name, "while") ? "lt(st(1,ld(1)+1),2)" : "1";
    first = !strcmp(function->name, "root") ? "ld(0)-1" : first;
    char trial[64];
    snprintf(trial, sizeof(trial), "-%s(%s%.*s)", function->name, first, 2 * (function->least - 1), ",2,2");
    double value = 0;
    av_expr_parse_and_eval(&value, trial, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL);
    return value > 0;
}
