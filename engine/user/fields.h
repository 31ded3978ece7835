/* The members of a struct that a kernel declared with CUVF_PARAMS or CUVF_RESULTS, and their values. */
#pragma once

#include <stdint.h>

#include "plugin/filter.h"

#define FIELDS_MAX_COUNT 256
#define FIELDS_MAX_BYTES 32768
#define PARAMS_MAX_BYTES 2048 /* with the frame, within the 4096 bytes that any GPU takes */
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
    int length; /* of an array; 0 for a single value */
} Field;

/* Starts zeroed. */
typedef struct Fields {
    Field at[FIELDS_MAX_COUNT];
    int count;
    int size; /* of the struct */
    uint8_t values[FIELDS_MAX_BYTES];
} Fields;

/* Lays the declarations out as a compiler does. `macro` is for messages, and `room` the most bytes. */
int fields_parse(Fields *fields, const Filter *filter, const char *macro, const char *declarations, int room);

static inline int field_value_count(const Field *field)
{
    return field->length ? field->length : 1;
}

bool field_holds(const Field *field, double value);

/* Where an array's element, or with 0 a single value, lies in the struct. */
static inline int field_place(const Field *field, int index)
{
    return field->offset + index * field->type->size;
}

/* Rounds and clamps to the type. A NaN changes nothing. */
void field_store(const Field *field, uint8_t *place, double value);

/* Stores a whole number from its digits, which a double might not hold. False if it is not one, or does not fit. */
bool field_store_digits(const Field *field, uint8_t *place, const char *text);

/* Its values in the struct, with spaces between. The caller frees the text, which is NULL if memory ran out. */
char *field_text(const Field *field, const uint8_t *values);
