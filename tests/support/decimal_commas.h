/* A locale as a program in Germany would have it. */
#pragma once

/* Sets LC_NUMERIC until the test ends. */
void use_decimal_commas(void);
