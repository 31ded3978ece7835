/* Numbers as a kernel's author writes them in C. The launcher shares this, so it needs no FFmpeg. */
#pragma once

/* Takes the suffixes off numbers such as 256u, 4ULL and 1.5f. FFmpeg would read u as micro and f as femto. */
void c_numbers_drop_suffixes(char *text);

/* The same for the value of a real number, where 5u stays five millionths. */
void c_numbers_drop_suffixes_of_real(char *text);

/* The value of whole numbers without suffixes, joined by + - * / % << >> and parentheses. NaN for anything else. */
double c_numbers_evaluate(const char *text);
