/* The members of a struct that a kernel declared with CUVF_PARAMS or CUVF_RESULTS, and their values. */
#pragma once

#include <stdint.h>

#include "plugin/filter.h"

#define FIELDS_MAX_COUNT 256
#define FIELDS_MAX_BYTES (FIELDS_MAX_COUNT * 8)
#define FIELD_NAME_SIZE 64

typedef struct FieldType {
    const char *name;
    enum { FIELD_BOOL, FIELD_SIGNED, FIELD_UNSIGNED, FIELD_REAL } kind;
    int size;
} FieldType;

typedef struct Field {
    char name[FIELD_NAME_SIZE];
    const FieldType *type;
    int offset;
} Field;

/* Starts zeroed. */
typedef struct Fields {
    Field at[FIELDS_MAX_COUNT];
    int count;
    int size; /* of the struct */
    uint8_t values[FIELDS_MAX_BYTES];
} Fields;

/* Lays the declarations out as a compiler does. `macro` is for messages. */
int fields_parse(Fields *fields, const Filter *filter, const char *macro, const char *declarations);

bool field_holds(const Field *field, double value);

/* Rounds and clamps to the type. A NaN changes nothing. */
void field_store(const Field *field, uint8_t *values, double value);

/* Stores a whole number from its digits, which a double might not hold. False if it is not one, or does not fit. */
bool field_store_digits(const Field *field, uint8_t *values, const char *text);

void field_print(const Field *field, const uint8_t *values, char *text, size_t size);
