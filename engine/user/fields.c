#include "fields.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "c_numbers.h"

#define VALUE_TEXT_SIZE 32

#define INTEGERS(size, signed_name, unsigned_name) \
    {signed_name, FIELD_SIGNED, size},             \
    {                                              \
        unsigned_name, FIELD_UNSIGNED, size        \
    }

static const FieldType types[] = {
    {"bool", FIELD_BOOL, 1},
    {"float", FIELD_REAL, 4},
    {"double", FIELD_REAL, 8},
    {"unsigned", FIELD_UNSIGNED, 4},
    {"size_t", FIELD_UNSIGNED, 8},
    INTEGERS(1, "int8_t", "uint8_t"),
    INTEGERS(2, "int16_t", "uint16_t"),
    INTEGERS(4, "int32_t", "uint32_t"),
    INTEGERS(8, "int64_t", "uint64_t"),
    INTEGERS(1, "signed char", "unsigned char"),
    INTEGERS(2, "short", "unsigned short"),
    INTEGERS(4, "int", "unsigned int"),
    INTEGERS(8, "long", "unsigned long"),
    INTEGERS(8, "long long", "unsigned long long"),
};

typedef struct Piece {
    const char *text;
    int length;
} Piece;

static Piece trimmed(const char *begin, const char *end)
{
    while (begin < end && *begin == ' ')
        begin++;
    while (end > begin && end[-1] == ' ')
        end--;
    return (Piece){begin, (int)(end - begin)};
}

/* The next comma or semicolon outside brackets, or the end. */
static const char *end_of_declarator(const char *text)
{
    for (int depth = 0; *text && (depth || !strchr(",;", *text)); text++)
        depth += !!strchr("([{", *text) - !!strchr(")]}", *text);
    return text;
}

static const FieldType *type_named(Piece name)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(types); i++) {
        if ((int)strlen(types[i].name) == name.length && !strncmp(types[i].name, name.text, name.length))
            return &types[i];
    }
    return NULL;
}

/* Takes the brackets off an array's declarator. Macros have been expanded, which may leave arithmetic. */
static bool parse_length(Field *field, Piece *head)
{
    const char *end = head->text + head->length;
    const char *bracket = memchr(head->text, '[', head->length);
    field->length = 0;
    if (!bracket)
        return true;
    char text[128];
    const int written = snprintf(text, sizeof(text), "%.*s", (int)(end - bracket - 2), bracket + 1);
    c_numbers_drop_suffixes(text);
    const double length = c_numbers_evaluate(text);
    if (end[-1] != ']' || written >= (int)sizeof(text) || !(length >= 1))
        return false;
    field->length = (int)FFMIN(length, FIELDS_MAX_BYTES + 1);
    *head = trimmed(head->text, bracket);
    return true;
}

/* The preprocessor has left one space between words. `type` is that of the field before, after a comma. */
static bool parse_type_and_name(Field *field, Piece head, const FieldType *type)
{
    const char *end = head.text + head.length;
    const char *name = end;
    while (name > head.text &&
           (name[-1] == '_' || av_isdigit(name[-1]) || av_tolower(name[-1]) != av_toupper(name[-1])))
        name--;
    const Piece type_name = trimmed(head.text, name);
    field->type = type_name.length ? type_named(type_name) : type;
    snprintf(field->name, sizeof(field->name), "%.*s", (int)(end - name), name);
    return field->type && name < end && end - name < FIELD_NAME_SIZE;
}

int fields_parse(Fields *fields, const Filter *filter, const char *macro, const char *declarations, int room)
{
    const FieldType *type = NULL;
    int size = 0;
    int alignment = 1;
    fields->count = 0;
    for (const char *text = declarations; *text;) {
        const char *end = end_of_declarator(text);
        const Piece declarator = trimmed(text, end);
        text = end + !!*end;
        if (!declarator.length)
            continue;
        if (fields->count == FIELDS_MAX_COUNT)
            return FILTER_ERROR(filter, "%s may declare at most %d names.", macro, FIELDS_MAX_COUNT);
        Field *field = &fields->at[fields->count];
        const size_t before_default = FFMIN(strcspn(declarator.text, "={"), (size_t)declarator.length);
        Piece head = trimmed(declarator.text, declarator.text + before_default);
        if (!parse_length(field, &head))
            return FILTER_ERROR(filter,
                                "%s cannot have '%.*s': an array has one length, of 1 or more, written in numbers and "
                                "macros. Use #define in place of a constexpr or enum name.",
                                macro, declarator.length, declarator.text);
        if (!parse_type_and_name(field, head, type))
            return FILTER_ERROR(filter,
                                "%s cannot have '%.*s': declare bool, float, double or an integer type such as int or "
                                "uint8_t, alone or as in m[9], with names of up to %d characters.",
                                macro, declarator.length, declarator.text, FIELD_NAME_SIZE - 1);
        field->offset = FFALIGN(size, field->type->size);
        size = field_place(field, field_value_count(field));
        if (size > room)
            return FILTER_ERROR(filter, "%s may take at most %d bytes, and %s goes past that.", macro, room,
                                field->name);
        alignment = FFMAX(alignment, field->type->size);
        type = *end == ',' ? field->type : NULL;
        fields->count++;
    }
    fields->size = FFMAX(FFALIGN(size, alignment), 1);
    return 0;
}

static uint64_t highest(const FieldType *type)
{
    return type->kind == FIELD_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type->size + (type->kind == FIELD_SIGNED));
}

static int64_t lowest(const FieldType *type)
{
    return type->kind == FIELD_SIGNED ? -(int64_t)highest(type) - 1 : 0;
}

bool field_holds(const Field *field, double value)
{
    const FieldType *type = field->type;
    if (type->kind == FIELD_REAL)
        return fabs(value) <= (type->size == 4 ? FLT_MAX : DBL_MAX);
    return round(value) >= (double)lowest(type) && round(value) < (double)highest(type) + 1;
}

/* GPUs and their hosts are little-endian. */
static void store_integer(const Field *field, uint8_t *place, uint64_t bits)
{
    memcpy(place, &bits, field->type->size);
}

void field_store(const Field *field, uint8_t *place, double value)
{
    const FieldType *type = field->type;
    if (isnan(value))
        return;
    if (type->kind == FIELD_REAL && type->size == 4)
        memcpy(place, &(float){(float)av_clipd(value, -FLT_MAX, FLT_MAX)}, sizeof(float));
    else if (type->kind == FIELD_REAL)
        memcpy(place, &value, sizeof(value));
    else if (!field_holds(field, value))
        store_integer(field, place, value < 0 ? (uint64_t)lowest(type) : highest(type));
    else
        store_integer(field, place, value < 0 ? (uint64_t)llround(value) : (uint64_t)round(value));
}

bool field_store_digits(const Field *field, uint8_t *place, const char *text)
{
    const bool negative = *text == '-';
    const char *digits = text + negative;
    char *end;
    errno = 0;
    const uint64_t size = strtoull(digits, &end, av_stristart(digits, "0x", NULL) ? 16 : 10);
    if (field->type->kind == FIELD_REAL || !av_isdigit(*digits) || *end || errno ||
        size > (negative ? -(uint64_t)lowest(field->type) : highest(field->type)))
        return false;
    store_integer(field, place, negative ? -size : size);
    return true;
}

static void print_value(const Field *field, const uint8_t *place, char *text, size_t size)
{
    const FieldType *type = field->type;
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {0};
    memcpy(&value, place, type->size);
    const int spare = 64 - 8 * type->size;
    if (type->kind == FIELD_REAL)
        snprintf(text, size, "%.*g", spare ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, spare ? value.single : value.real);
    else if (type->kind == FIELD_SIGNED)
        snprintf(text, size, "%" PRId64, (int64_t)(value.bits << spare) >> spare);
    else
        snprintf(text, size, "%" PRIu64, value.bits);
}

char *field_text(const Field *field, const uint8_t *values)
{
    const int count = field_value_count(field);
    char *text = av_malloc_array(count, VALUE_TEXT_SIZE);
    size_t length = 0;
    for (int i = 0; text && i < count; i++) {
        if (i)
            text[length++] = ' ';
        print_value(field, values + field_place(field, i), text + length, VALUE_TEXT_SIZE - 1);
        length += strlen(text + length);
    }
    return text;
}
