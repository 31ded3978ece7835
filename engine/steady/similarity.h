/* A shift, a rotation and a zoom. Places are complex numbers: from the picture's centre, with y down, in units of a
 * pixel's height both ways. */
#pragma once

#include <complex.h>

/* Takes a place p to factor * p + shift. */
typedef struct Similarity {
    double complex factor, shift;
} Similarity;

#define NO_MOTION ((Similarity){1, 0})

static inline double complex similarity_apply(Similarity map, double complex place)
{
    return map.factor * place + map.shift;
}

static inline Similarity similarity_chain(Similarity first, Similarity second)
{
    return (Similarity){second.factor * first.factor, similarity_apply(second, first.shift)};
}

static inline Similarity similarity_inverse(Similarity map)
{
    return (Similarity){1 / map.factor, -map.shift / map.factor};
}

static inline Similarity similarity_between(Similarity from, Similarity to, double share)
{
    return (Similarity){from.factor + share * (to.factor - from.factor), from.shift + share * (to.shift - from.shift)};
}

static inline double squared_length(double complex vector)
{
    return creal(vector) * creal(vector) + cimag(vector) * cimag(vector);
}
