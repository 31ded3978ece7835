#include <libavutil/avstring.h>
#include <libavutil/log.h>
#include <libavutil/mem.h>

#include "tests/support/check.h"
#include "tests/support/decimal_commas.h"
#include "video/lut/lut.h"

#define EIGHT_ENTRIES "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"

static const char both_tables[] = "TITLE \"Warm look\"\n"
                                  "LUT_1D_SIZE 3\n"
                                  "LUT_1D_INPUT_RANGE -0.25 1.5\n"
                                  "LUT_3D_SIZE 2\n"
                                  "LUT_3D_INPUT_RANGE 0.125 0.75\n"
                                  "0.0 0.0 0.0\n0.25 0.5 0.75\n1.0 1.0 1.0\n"
                                  "-0.5 0.0 0.125\n1.5 0.0 0.125\n-0.5 1.0 0.125\n1.5 1.0 0.125\n"
                                  "-0.5 0.0 0.875\n1.5 0.0 0.875\n-0.5 1.0 0.875\n1.5 1.0 0.875\n";

static void release_lut(void *lut)
{
    lut_free(lut);
}

static int load_bytes(Lut **lut, const char *name, const void *contents, size_t size)
{
    *lut = scratch(sizeof(Lut));
    at_test_end(release_lut, *lut);
    clear_log();
    return lut_load(*lut, temporary_file(name, contents, size), NULL);
}

static const Lut *loaded(const char *name, const char *contents)
{
    Lut *lut;
    CHECK_OK(load_bytes(&lut, name, contents, strlen(contents)));
    return lut;
}

static const char *replaced(const char *original, const char *from, const char *to)
{
    char *result = av_strireplace(original, from, to);
    CHECK(result);
    at_test_end(av_free, result);
    return result;
}

static void check_both_tables(const Lut *lut)
{
    CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 0);
    CHECK_EQUAL(lut->curves.size, 3);
    CHECK_EQUAL(lut->cube.size, 2);
    for (int c = 0; c < 3; c++) {
        CHECK(lut->curves.min[c] == -0.25 && lut->curves.max[c] == 1.5);
        CHECK(lut->cube.min[c] == 0.125 && lut->cube.max[c] == 0.75);
        CHECK(lut->curves.entries[0][c] == 0 && lut->curves.entries[2][c] == 1);
        CHECK_EQUAL(lut->curves.entries[1][c], 0.25 * (c + 1));
    }
    for (int i = 0; i < 8; i++) {
        CHECK_EQUAL(lut->cube.entries[i][0], i & 1 ? 1.5 : -0.5);
        CHECK_EQUAL(lut->cube.entries[i][1], i & 2 ? 1 : 0);
        CHECK_EQUAL(lut->cube.entries[i][2], i & 4 ? 0.875 : 0.125);
    }
}

TEST(a_cube_file_reads_the_same_however_it_was_saved)
{
    static const char *const changes[][2] = {
        {"\n", "\n"},
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", "\r\r\n"},
        {"\n", "  \n\n \t"},
        {"\n", " # a remark, 1 2 3\n# caf\xe9\n"},
        {" ", "\t"},
        {" ", "   "},
        {" ", "\xc2\xa0"},
        {" ", ","},
        {" ", ", "},
        {" ", ";"},
        {".", ","},
        {"0.", "."},
        {".0", ""},
        {" 1.", " +1."},
        {"0.125", "1.25E-001"},
        {"0.875", "875e-3"},
        {"LUT_", "lut_"},
        {"D_SIZE", "d_Size"},
        {"TITLE ", "\xef\xbb\xbftitle"},
        {"TITLE \"Warm look\"\n", "\xef\xbb\xbf"},
        {"Warm", "#1 \xe6\x9a\x96"},
        {"1.5 1.0 0.875\n", "1.5 1.0 0.875"},
        {"1.5 1.0 0.875\n", "1.5 1.0 0.875\r\n\x1a"},
    };
    EACH(change, changes) {
        trying("'%s' as '%s'", (*change)[0], (*change)[1]);
        check_both_tables(loaded("My Look.CUBE", replaced(both_tables, (*change)[0], (*change)[1])));
    }
    trying("a long comment");
    check_both_tables(loaded("a.cube", text("#%*s\n%s", 100000, "x", both_tables)));
}

TEST(utf16_reads_in_both_byte_orders)
{
    const char *plain = replaced(both_tables, "\n", "\r\n");
    for (int big = 0; big < 2; big++) {
        const size_t size = 2 + 2 * strlen(plain);
        uint8_t *wide = scratch(size);
        wide[big] = 0xff;
        wide[!big] = 0xfe;
        for (size_t i = 0; plain[i]; i++)
            wide[2 + 2 * i + big] = plain[i];
        Lut *lut;
        CHECK_OK(load_bytes(&lut, "a.cube", wide, size));
        check_both_tables(lut);
    }
}

TEST(the_locale_does_not_matter)
{
    use_decimal_commas();
    check_both_tables(loaded("a.cube", both_tables));
}

TEST(a_domain_belongs_to_the_first_table)
{
    const char *domain = "DOMAIN_MIN -1 0 0.5\nDOMAIN_MAX 1 2 4\n";
    const Lut *cube = loaded("a.cube", text("%sLUT_3D_SIZE 2\n" EIGHT_ENTRIES, domain));
    const Lut *curves = loaded("a.cube", text("LUT_1D_SIZE 8\n%s" EIGHT_ENTRIES, domain));
    const Lut *both = loaded("a.cube", text("LUT_3D_SIZE 2\n%sLUT_1D_SIZE 8\n" EIGHT_ENTRIES EIGHT_ENTRIES, domain));
    CHECK(!cube->curves.size && !curves->cube.size);
    const LutTable *firsts[] = {&cube->cube, &curves->curves, &both->curves};
    for (int c = 0; c < 3; c++) {
        EACH(first, firsts) {
            CHECK_EQUAL((*first)->min[c], ((double[]){-1, 0, 0.5})[c]);
            CHECK_EQUAL((*first)->max[c], 1 << c);
        }
        CHECK(both->cube.min[c] == 0 && both->cube.max[c] == 1);
    }
}

TEST(an_unknown_keyword_gets_a_warning)
{
    CHECK_EQUAL(loaded("a.cube", "LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" EIGHT_ENTRIES)->cube.size, 2);
    CHECK(logged("a.cube:2: ignoring 'LUT_IN_VIDEO_RANGE'"));
}

/* Red is kept, green halved and blue inverted. */
static const char *mesh_file(const char *header, int size, int white, const char *footer)
{
    char *file = scratch(64 + 20 * size * size * size), *end = file;
    for (int i = 0; i < size; i++)
        end += sprintf(end, "%d ", FFMIN(i * 1024 / (size - 1), 1023));
    for (int r = 0; r < size; r++)
        for (int g = 0; g < size; g++)
            for (int b = size - 1; b >= 0; b--)
                end += sprintf(end, "\n%d %d %d", r * white / (size - 1), g * white / (size - 1) / 2,
                               b * white / (size - 1));
    return text("%s%s%s", header, file, footer);
}

TEST(a_3dl_file_has_any_size_and_depth)
{
    static const struct {
        const char *header, *footer;
        int size, largest, white;
    } files[] = {
        {"", "", 2, 1023, 1023},
        {"# made by hand\n\n", "\n", 3, 4095, 4095},
        {"\xef\xbb\xbf", "\r\n", 17, 4095, 4095},
        {"", "", 6, 65535, 65535},
        {"3DMESH\nMesh 2 12\n", "\n\nLUT8\ngamma 1.0\n", 5, 1000, 4095},
    };
    EACH(file, files) {
        const int size = file->size;
        trying("size %d", size);
        const Lut *lut = loaded("a.3DL", mesh_file(file->header, size, file->largest, file->footer));
        CHECK(lut->cube.size == size && !lut->curves.size && !logged_lines(AV_LOG_WARNING));
        const double step = (double)file->largest / file->white / (size - 1);
        for (int i = 0; i < size * size * size; i++) {
            const int red = i % size, green = i / size % size, blue = i / size / size;
            CHECK_NEAR(lut->cube.entries[i][0], red * step, 1.0 / file->white);
            CHECK_NEAR(lut->cube.entries[i][1], green * step / 2, 1.0 / file->white);
            CHECK_NEAR(lut->cube.entries[i][2], (size - 1 - blue) * step, 1.0 / file->white);
        }
    }
    loaded("a.3dl", mesh_file("", 2, 1500, ""));
    CHECK(logged("as 12-bit"));
}

TEST(a_mesh_line_stands_for_the_grid)
{
    /* With three points, the line of positions is as long as an entry. */
    for (int power = 0; power <= 2; power++) {
        const int size = (1 << power) + 1;
        const char *with_grid = mesh_file("", size, 4095, "");
        const char *bodies[] = {with_grid, strchr(with_grid, '\n')};
        EACH(body, bodies) {
            trying("size %d, %s a grid", size, *body == with_grid ? "with" : "without");
            const Lut *lut = loaded("a.3dl", text("3DMESH\nMesh %d 12\n%s", power, *body));
            CHECK_EQUAL(lut->cube.size, size);
            for (int i = 0; i < size * size * size; i++) {
                const int red = i % size, blue = i / size / size;
                CHECK_NEAR(lut->cube.entries[i][0], red / (size - 1.0), 1.0 / 4095);
                CHECK_NEAR(lut->cube.entries[i][2], 1 - blue / (size - 1.0), 1.0 / 4095);
            }
        }
    }
}

static void check_refused(const char *name, const void *contents, size_t size, const char *message)
{
    trying("%s", message);
    Lut *lut;
    CHECK(load_bytes(&lut, name, contents, size) < 0);
    CHECK(logged(text("%s%s", name, message)));
    CHECK_EQUAL(logged_lines(AV_LOG_ERROR), 1);
    CHECK(!lut->cube.size && !lut->cube.entries && !lut->curves.size && !lut->curves.entries);
}

TEST(a_bad_file_gives_its_line_and_the_cause)
{
    static const char *const files[][3] = {
        {"a.cube", "", ":1: the file has no LUT_3D_SIZE"},
        {"a.cube", "LUT_3D_SIZE 2\r\n\r\n0 0 0\r\n1 0 0\r\n", ":4: the file ends after 2 of its 8 entries"},
        {"a.cube", "LUT_3D_SIZE 2\r0 0 0\r1 0", ":3: the line has 2 numbers where it needs 3"},
        {"a.cube", "LUT_3D_SIZE 2\n0 0 0 1\n", ":2: the line has 4 numbers"},
        {"a.cube", "LUT_3D_SIZE 2\n" EIGHT_ENTRIES "1 1 1\n", ":10: the file has more than the 8 entries"},
        {"a.cube", "LUT_3D_SIZE 2\nNaN 0 0\n", ":2: 'NaN' is not a finite number"},
        {"a.cube", "LUT_3D_SIZE 2\n0 -inf 0\n", ":2: '-inf' is not a finite number"},
        {"a.cube", "LUT_3D_SIZE 2\n0 0 1e39\n", ":2: '1e39' is not a finite number"},
        {"a.cube", "LUT_3D_SIZE 2\n0 0 1e\n", ":2: '1e' is not a number"},
        {"a.cube", "LUT_3D_SIZE 2\n0 0 0x1\n", ":2: '0x1' is not a number"},
        {"a.cube", "LUT_3D_SIZE 2\n0 0 0\nO.5 0 0\n", ":3: 'O.5' is not a number"},
        {"a.cube", "LUT_3D_SIZE 2\n0 0 1.000,5\n", ":2: '1.000,5' is not a number; use decimal points"},
        {"a.cube", "LUT_3D_SIZE 2\n0,5,0,25,1\n", ":2: decimal commas cannot be told"},
        {"a.cube", "# big\nLUT_3D_SIZE 257\n", ":2: the size is 257, but must be a whole number from 2 to 256"},
        {"a.cube", "LUT_3D_SIZE 4294967298\n", ":1: the size is 42949"},
        {"a.cube", "LUT_3D_SIZE 1\n", ":1: the size is 1,"},
        {"a.cube", "LUT_3D_SIZE 2.5\n", ":1: the size is 2.5"},
        {"a.cube", "LUT_3D_SIZE\n", ":1: the line has 0 numbers"},
        {"a.cube", "LUT_1D_SIZE 65537\n", ":1: the size is 65537"},
        {"a.cube", "LUT_3D_SIZE 2\nLUT_3D_SIZE 3\n", ":2: a size must be given once"},
        {"a.cube", "LUT_3D_SIZE 2\n0 0 0\nLUT_1D_SIZE 3\n", ":3: a size must be given once"},
        {"a.cube", EIGHT_ENTRIES, ":1: LUT_3D_SIZE or LUT_1D_SIZE must come before"},
        {"a.cube", "LUT_3D_INPUT_RANGE 1 1\n", ":1: the input range must rise"},
        {"a.cube", "LUT_3D_SIZE 2\nDOMAIN_MAX 1 0 1\n" EIGHT_ENTRIES, ":2: the domain must rise"},
        {"a.cube", "LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\nDOMAIN_MAX 3 3 3\n" EIGHT_ENTRIES, ":3: the domain contra"},
        {"a.3dl", "# nothing\n", ":1: the file has no grid"},
        {"a.3dl", EIGHT_ENTRIES, ":1: the entries must follow a line of evenly spaced"},
        {"a.3dl", "0 100 300 1023\n", ":1: the entries must follow a line of evenly spaced"},
        {"a.3dl", "0 1023\n0 0 0\n", ":2: the file ends after 1 of its 8 entries"},
        {"a.3dl", "0 1023\n" EIGHT_ENTRIES "1 1 1", ":10: the file has more than the 8 entries"},
        {"a.3dl", "0 1023\n0 0 1,023\n", ":2: 1.023 is not a whole number"},
        {"a.3dl", "Mesh 0 10\n0 1023\n0 0 4095\n", ":3: 4095 is not a whole number from 0 to 1024"},
        {"a.3dl", "Mesh 8 12\n", ":1: Mesh 8 does not give a size from 2 to 256"},
        {"a.3dl", "Mesh 4 12\n0 1023\n", ":2: the grid has 2 positions, but Mesh calls for 17"},
        {"a.3dl", "Mesh 0 10\n0 0 0\n", ":2: the file ends after 1 of its 8 entries"},
        {"a.3dl", "Mesh 0 10\n0 0 4095\n", ":2: 4095 is not a whole number from 0 to 1024"},
        {"a.png", "", ": a LUT file's name must end in .cube, .3dl, .1dlut or .csp"},
    };
    EACH(file, files)
        check_refused((*file)[0], (*file)[1], strlen((*file)[1]), (*file)[2]);
    check_refused("a.cube", "PK\3\4\0", 5, ":1: the line has a zero byte");
    check_refused("a.cube", "L\0U\0T\0_\0", 8, ":1: the file is UTF-16 with no byte order mark");
    check_refused("a.cube", text("\n%*d", 9000, 1), 9001, ":2: the line is too long");
    const char *wide_grid = replaced(text("%*s", 257, ""), " ", "1 ");
    check_refused("a.3dl", wide_grid, strlen(wide_grid), ":1: the line has 257 numbers where it needs at most 256");

    Lut lut;
    CHECK_EQUAL(lut_load(&lut, "/no/such.cube", NULL), AVERROR(ENOENT));
    CHECK(logged("/no/such.cube: No such file"));
}

TEST(a_claimed_size_allocates_nothing)
{
    static const char claim[] = "LUT_3D_SIZE 256\n" EIGHT_ENTRIES;
    av_max_alloc(1 << 16);
    Lut *lut;
    const int status = load_bytes(&lut, "a.cube", claim, strlen(claim));
    av_max_alloc(INT_MAX);
    CHECK_EQUAL(status, AVERROR_INVALIDDATA);
    CHECK(logged("ends after 8 of its 16777216 entries"));
}
