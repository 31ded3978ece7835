/* What the filters that grade R'G'B' share. They see it clipped to 0..1, as it would be in an RGB frame. */
#pragma once

#include "engine/options.h"
#include "engine/pass_filter.h"

#define OPTION_GRADE(name, field, value, low, high, help) OPTION_DOUBLE(name, field, value, low, high, help, RUNTIME)

/* What may be given back to each colour after a mix. */
enum Preserved { PRESERVE_NONE, PRESERVE_LUM, PRESERVE_MAX, PRESERVE_AVG, PRESERVE_SUM, PRESERVE_NRM, PRESERVE_PWR };

#define PRESERVE_OPTION(name, field)                                                                           \
    OPTION_CHOICE(name, field, "preserve", PRESERVE_NONE, 0, PRESERVE_PWR, "what each colour keeps", RUNTIME), \
        CHOICE("preserve", "none", PRESERVE_NONE), CHOICE("preserve", "lum", PRESERVE_LUM),                    \
        CHOICE("preserve", "max", PRESERVE_MAX), CHOICE("preserve", "avg", PRESERVE_AVG),                      \
        CHOICE("preserve", "sum", PRESERVE_SUM), CHOICE("preserve", "nrm", PRESERVE_NRM),                      \
        CHOICE("preserve", "pwr", PRESERVE_PWR)

typedef struct Mix {
    Affine colours;
    double from_alpha[3], to_alpha[3]; /* alpha's share of each colour, and theirs of it */
    double alpha_gain, alpha_bias;     /* there is no bias where any of those is set */
    enum Preserved preserved;
    double amount;       /* of that */
    bool scales_clipped; /* it is restored by scaling the clipped colour */
    bool truncates;      /* the stock filter cuts fractions off */
} Mix;

/* Adds the fewest steps that do it, and none if it changes nothing. */
void grade_mix(const PassFilter *self, Pass *pass, const Mix *mix);

void grade_add(Pass *pass, ColourStep step);

int highest_code(const Video *video);

/* In a twin, what to add to a value so that rounding cuts its fraction off. Otherwise 0. */
double truncating_bias(const PassFilter *self, const Video *video);
