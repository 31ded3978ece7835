#include "reader.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/mem.h>

#define SEPARATORS " ;"
#define FIRST_ALLOCATION 1024
#define MAX_WARNINGS 4
#define DOS_END_OF_FILE 0x1a
#define NO_BREAK_SPACE 0xa0

int lut_refuse(const LutReader *reader, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof(cause), format, arguments);
    va_end(arguments);
    av_log(reader->log, AV_LOG_ERROR, "%s:%d: %s\n", reader->name, reader->line_number, cause);
    return AVERROR_INVALIDDATA;
}

void lut_skip_unknown_line(LutReader *reader)
{
    if (reader->warnings < MAX_WARNINGS) {
        reader->warnings++;
        av_log(reader->log, AV_LOG_WARNING, "%s:%d: ignoring '%.40s', which is not a known keyword\n", reader->name,
               reader->line_number, reader->rest);
    }
}

static bool take_byte(FILE *file, int wanted)
{
    const int byte = getc_unlocked(file);
    if (byte != wanted)
        ungetc(byte, file);
    return byte == wanted;
}

void lut_reader_init(LutReader *reader, FILE *file, const char *name, void *log)
{
    *reader = (LutReader){.file = file, .name = name, .log = log, .line_number = 1};
    uint8_t start[TEXT_START_BYTES];
    size_t size = fread(start, 1, sizeof(start), file);
    const ByteOrderMark mark = byte_order_mark(start, size);
    reader->encoding = mark.encoding;
    reader->lacks_mark = is_unmarked_utf16(start, size);
    /* The file may be a pipe, so there is no seeking back. glibc takes back any number of bytes. */
    while (size > mark.length)
        ungetc(start[--size], file);
}

static int next_code_unit(LutReader *reader)
{
    const int first = getc_unlocked(reader->file);
    if (reader->encoding == TEXT_BYTES)
        return first == 0xc2 && take_byte(reader->file, NO_BREAK_SPACE) ? NO_BREAK_SPACE : first;
    const int second = getc_unlocked(reader->file);
    if (first == EOF || second == EOF)
        return EOF;
    return reader->encoding == TEXT_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* Every kind of line end becomes \n, every blank a space, and whatever else is not printable ASCII a question mark. */
static int next_character(LutReader *reader)
{
    int unit = next_code_unit(reader);
    if (unit == '\n' && reader->after_return)
        unit = next_code_unit(reader);
    reader->after_return = unit == '\r';
    if (unit == '\r' || unit == '\n')
        return '\n';
    if (unit == NO_BREAK_SPACE || unit == DOS_END_OF_FILE || av_isspace(unit))
        return ' ';
    return unit <= 0 || (unit >= ' ' && unit <= '~') ? unit : '?';
}

/* Returns 0 if the file ended with this line. */
static int read_line(LutReader *reader)
{
    reader->lines_read += reader->lines_read < INT_MAX;
    size_t length = 0;
    bool in_comment = false;
    int character;
    while ((character = next_character(reader)) != EOF && character != '\n') {
        in_comment |= character == '#';
        if (!character || length == sizeof(reader->line) - 1) {
            reader->line_number = reader->lines_read;
            return lut_refuse(reader, "%s, so this is not a LUT in text form",
                              character ? "the line is too long" : "the line has a zero byte");
        }
        if (!in_comment)
            reader->line[length++] = (char)character;
    }
    reader->line[length] = '\0';
    reader->rest = reader->line + strspn(reader->line, SEPARATORS);
    if (character == EOF && ferror(reader->file)) {
        const int status = AVERROR(errno ? errno : EIO);
        lut_refuse(reader, "cannot read: %s", av_err2str(status));
        return status;
    }
    return character != EOF;
}

int lut_read_lines(LutReader *reader, int (*take_line)(void *context), void *context)
{
    if (reader->lacks_mark)
        return lut_refuse(reader, "the file is UTF-16 with no byte order mark; save it as UTF-8");
    int more;
    do {
        more = read_line(reader);
        if (more >= 0 && reader->rest[strspn(reader->rest, SEPARATORS ",")]) {
            reader->line_number = reader->lines_read;
            const int status = take_line(context);
            if (status < 0)
                return status;
        }
    } while (more > 0);
    return more;
}

static bool starts_with_word(const char *text, const char *word)
{
    return av_stristart(text, word, &text) && strchr(SEPARATORS ",\"", *text);
}

bool lut_line_has_numbers(const LutReader *reader)
{
    const char *text = reader->rest;
    return strchr("0123456789+-.,", *text) || starts_with_word(text, "nan") || starts_with_word(text, "inf");
}

bool lut_take_keyword(LutReader *reader, const char *keyword)
{
    if (!starts_with_word(reader->rest, keyword))
        return false;
    reader->rest += strlen(keyword);
    reader->rest += *reader->rest == ',';
    reader->rest += strspn(reader->rest, SEPARATORS);
    return true;
}

static int parse_number(const LutReader *reader, char *word, locale_t locale, float *number)
{
    char *comma = strchr(word, ',');
    if (comma)
        *comma = '.';
    char *end;
    *number = strtof_l(word, &end, locale);
    if (comma)
        *comma = ',';
    if (*end || end == word || strpbrk(word, "xX"))
        return lut_refuse(reader, "'%.40s' is not a number%s", word, comma ? "; use decimal points and spaces" : "");
    return isfinite(*number) ? 0 : lut_refuse(reader, "'%.40s' is not a finite number", word);
}

/* Where blanks or semicolons part the numbers, a comma inside one is decimal. Otherwise commas part them. */
static bool commas_separate(const char *text)
{
    const char *after_word = text + strcspn(text, SEPARATORS);
    return strchr(text, ',') && !after_word[strspn(after_word, SEPARATORS)];
}

int lut_take_numbers(LutReader *reader, float *numbers, int least, int most)
{
    const locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        return AVERROR(ENOMEM);
    const bool by_commas = commas_separate(reader->rest);
    int count = 0, status = 0;
    for (char *word; status >= 0 && (word = av_strtok(NULL, by_commas ? ", ;" : SEPARATORS, &reader->rest)); count++) {
        char *last = word + strlen(word) - 1;
        if (*last == ',')
            *last = '\0';
        if (count < most)
            status = parse_number(reader, word, locale, &numbers[count]);
    }
    freelocale(locale);
    if (status < 0 || (count >= least && count <= most))
        return status < 0 ? status : count;
    if (by_commas && count > most)
        return lut_refuse(reader, "decimal commas cannot be told from commas between numbers; use decimal points");
    const char *bound = least == most ? "" : count < least ? "at least " : "at most ";
    return lut_refuse(reader, "the line has %d number%s where it needs %s%d", count, count == 1 ? "" : "s", bound,
                      count < least ? least : most);
}

int lut_reserve_entry(LutTable *table, int index, int total)
{
    const bool is_full = !index || (index >= FIRST_ALLOCATION && !(index & (index - 1)));
    if (is_full) {
        const int capacity = FFMIN(FFMAX(2 * index, FIRST_ALLOCATION), total);
        void *grown = av_realloc_array(table->entries, capacity, sizeof(*table->entries));
        if (!grown)
            return AVERROR(ENOMEM);
        table->entries = grown;
    }
    return 0;
}

int lut_take_entry(LutReader *reader, LutTable *table, int index, int total)
{
    const int status = lut_reserve_entry(table, index, total);
    return status < 0 ? status : lut_take_numbers(reader, table->entries[index], 3, 3);
}
