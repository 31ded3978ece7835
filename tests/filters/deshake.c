/* The films here are drawn by arithmetic from a known camera. In yuv444p16 their chroma says which place of the scene a
 * pixel shows, so the output tells where it looks without any search. */
#include <complex.h>

#include "tests/support/example.h"
#include "tests/support/footage.h"

EXAMPLES({"deshake_cuvf", "smoothing=4:zoom=5", .held_frames = 5, .waits_for_gpu = true})

#define WIDTH 128
#define HEIGHT 96
#define MAPPED "yuv444p16"
#define MAP_ORIGIN 32768
#define MAP_STEPS 64.0 /* codes for each pixel */
#define DEGREE (M_PI / 180)

typedef struct Shot {
    const char *format;
    int count;
    double shake;   /* 1 is up to 3 pixels, 0.6 degrees and 0.3% of zoom */
    double pan;     /* pixels a frame */
    double subject; /* the share of the width that one covers, from top to bottom */
    int cut;        /* from this frame on it is another scene; 0 for none */
    int aspect;     /* of a pixel; 0 for 1 */
} Shot;

/* A pixel at p from the centre shows the scene at factor * p + shift. */
typedef struct Camera {
    double complex factor, shift;
} Camera;

static Camera camera_at(const Shot *shot, int n)
{
    const double complex shift = 2 * sin(n * 1.3) + sin(n * 0.7 + 1) + (2 * cos(n * 1.1) + sin(n * 1.9)) * I;
    return (Camera){cexp(shot->shake * (0.003 * sin(n * 1.7) + 0.6 * DEGREE * sin(n * 0.9 + 2) * I)),
                    shot->shake * shift + shot->pan * n};
}

/* From -1 to 1: waves in many directions, so that it never repeats. */
static double texture(double complex place, int seed)
{
    double sum = 0;
    for (int i = 0; i < 9; i++) {
        const double direction = 2.4 * i + seed;
        const double along = creal(place) * cos(direction) + cimag(place) * sin(direction);
        sum += sin(along * 0.09 * (i + 1) + i * i * (seed + 1));
    }
    return sum / 9;
}

static double complex place_of(const Shot *shot, int x, int y)
{
    return (x + 0.5 - WIDTH / 2.0) * FFMAX(shot->aspect, 1) + (y + 0.5 - HEIGHT / 2.0) * I;
}

static double brightness(const Shot *shot, int n, double complex place)
{
    const double complex on_subject = place - (12 * sin(n * 0.3) + 9 * cos(n * 0.3) * I);
    if (fabs(creal(on_subject)) < shot->subject * WIDTH / 2)
        return 0.5 + 0.49 * texture(on_subject, 5);
    return 0.5 + 0.3 * texture(place, shot->cut && n >= shot->cut ? 2 : 0);
}

static AVFrame *drawn(const Shot *shot, int n, Camera camera)
{
    AVFrame *frame = flat_frame(shot->format, WIDTH, HEIGHT, 0, 0, 0);
    const int highest = (1 << frame_depth(frame)) - 1;
    frame->sample_aspect_ratio = (AVRational){FFMAX(shot->aspect, 1), 1};
    frame->pts = n;
    EACH_SAMPLE(frame, 0, x, y) {
        const double complex place = camera.factor * place_of(shot, x, y) + camera.shift;
        const int code = (int)lrint(brightness(shot, n, place) * highest);
        for (int c = 0; c < (frame_is_rgb(frame) ? 3 : 1); c++)
            set_sample(frame, c, x, y, code);
        for (int c = 1; c < 3 && !strcmp(shot->format, MAPPED); c++)
            set_sample(frame, c, x, y, MAP_ORIGIN + (int)lrint((c == 1 ? creal(place) : cimag(place)) * MAP_STEPS));
    }
    return frame;
}

static Frames *film_of(const Shot *shot)
{
    Frames *film = scratch(sizeof(*film));
    for (; film->count < shot->count; film->count++)
        film->at[film->count] = drawn(shot, film->count, camera_at(shot, film->count));
    return film;
}

static Frames *steadied(const char *options, const Frames *film)
{
    Frames *out = outputs_at_own_times(text("deshake_cuvf=%s", options), film);
    CHECK_EQUAL(out->count, film->count);
    for (int n = 0; n < out->count; n++)
        CHECK_EQUAL(out->at[n]->pts, film->at[n]->pts);
    return out;
}

static double complex shown_at(const AVFrame *frame, int x, int y)
{
    return (sample(frame, 1, x, y) - MAP_ORIGIN + (double)(sample(frame, 2, x, y) - MAP_ORIGIN) * I) / MAP_STEPS;
}

/* The most that any of four places moves from one frame to the next, beside the pan. */
static double jitter(const Frames *frames, int first, int end, double pan)
{
    double most = 0;
    for (int n = first + 1; n < end; n++) {
        for (int i = 0; i < 4; i++) {
            const int x = i % 2 ? WIDTH / 6 : WIDTH * 5 / 6;
            const int y = i / 2 ? HEIGHT / 6 : HEIGHT * 5 / 6;
            most = fmax(most, cabs(shown_at(frames->at[n], x, y) - shown_at(frames->at[n - 1], x, y) - pan));
        }
    }
    return most;
}

/* Figures as the manual has them: pixels, degrees clockwise and percent. */
typedef struct Line {
    bool cut;
    Camera moved, correction;
} Line;

static Camera read_motion(char **rest, const Shot *shot)
{
    double values[4];
    EACH(value, values)
        *value = strtod(*rest, rest);
    return (Camera){(1 + values[3] / 100) * cexp(values[2] * DEGREE * I),
                    values[0] * FFMAX(shot->aspect, 1) + values[1] * I};
}

static const Line *logged_run(const char *options, const Shot *shot, Frames **out)
{
    const char *path = temporary_file("motion.txt", "", 0);
    *out = steadied(text("%s:filename=%s", options, path), film_of(shot));
    Line *lines = scratch(shot->count * sizeof(*lines));
    char *rest = strchr(file_text(path), '\n');
    for (int n = 0; n < shot->count; n++) {
        CHECK_EQUAL(strtol(rest, &rest, 10), n);
        lines[n].cut = strtol(rest, &rest, 10);
        lines[n].moved = read_motion(&rest, shot);
        lines[n].correction = read_motion(&rest, shot);
    }
    CHECK(!strcmp(rest, "\n"));
    return lines;
}

TEST(the_logged_motion_is_the_cameras_and_the_picture_is_moved_as_logged)
{
    static const Shot shots[] = {{"nv12", 6, 1}, {"p010", 6, 1}, {"bgr0", 6, 1}, {"yuv420p", 6, 1, .aspect = 2}};
    EACH(shot, shots) {
        Frames *out;
        const Line *lines = logged_run("zoom=12", shot, &out);
        for (int n = 1; n < shot->count; n++) {
            trying("%s, frame %d", shot->format, n);
            const Camera before = camera_at(shot, n - 1);
            const Camera now = camera_at(shot, n);
            CHECK(!lines[n].cut);
            CHECK_AT_MOST(cabs(lines[n].moved.shift - (before.shift - now.shift) / now.factor), 0.05);
            CHECK_AT_MOST(cabs(lines[n].moved.factor - before.factor / now.factor) * WIDTH / 2, 0.08);
            const double complex factor = now.factor / lines[n].correction.factor;
            const Camera steady = {factor, now.shift - factor * lines[n].correction.shift};
            CHECK(difference(out->at[n], drawn(shot, n, steady)).luma_psnr > (shot->aspect ? 42 : 50));
        }
    }
}

TEST(a_shake_is_taken_out_while_a_pan_is_followed)
{
    static const double pans[] = {0, 3};
    EACH(pan, pans) {
        trying("pan %g", *pan);
        const Frames *film = film_of(&(Shot){MAPPED, 32, 1, *pan});
        const Frames *out = steadied("zoom=0", film);
        CHECK(jitter(film, 0, film->count, *pan) > 4);
        CHECK_AT_MOST(jitter(out, 0, out->count, *pan), 0.2);
    }
}

TEST(a_subject_over_half_of_the_picture_does_not_drag_it)
{
    const Frames *out = steadied("zoom=0", film_of(&(Shot){MAPPED, 24, 1, .subject = 0.5}));
    CHECK_AT_MOST(jitter(out, 0, out->count, 0), 0.25);
}

TEST(only_the_chosen_area_is_tracked)
{
    /* The camera stands still, so only an area on the subject finds anything to correct. */
    const Frames *film = film_of(&(Shot){MAPPED, 12, .subject = 0.6});
    CHECK_EQUAL(jitter(steadied("0:0:12:1000", film), 0, film->count, 0), 0);
    CHECK(jitter(steadied("48:16:32:64", film), 0, film->count, 0) > 0.1);
}

TEST(a_steady_clip_is_untouched)
{
    static const Shot shots[] = {{"nv12", 14}, {"nv12", 14, .pan = 1.37}, {"nv12", 14, .subject = 0.4}};
    EACH(shot, shots) {
        trying("pan %g, subject %g", shot->pan, shot->subject);
        Frames *film = film_of(shot);
        for (int n = 0; n < film->count; n++) {
            const AVFrame *grain = noise_frame("nv12", WIDTH, HEIGHT, n + 1);
            EACH_SAMPLE(grain, 0, x, y)
                set_sample(film->at[n], 0, x, y, sample(film->at[n], 0, x, y) + sample(grain, 0, x, y) % 3);
        }
        const Frames *out = steadied("edge=mirror", film);
        for (int n = 0; n < film->count; n++)
            CHECK_FRAMES(out->at[n], film->at[n], 0);
    }
}

TEST(each_scene_is_steadied_as_if_it_were_alone)
{
    const Shot shot = {"nv12", 16, 1, .cut = 7};
    Frames *whole;
    const Line *lines = logged_run("rim=0", &shot, &whole);
    const Frames *film = film_of(&shot);
    Frames scenes[2] = {0};
    for (int n = 0; n < shot.count; n++) {
        CHECK_EQUAL(lines[n].cut, !n || n == shot.cut);
        Frames *scene = &scenes[n >= shot.cut];
        scene->at[scene->count++] = film->at[n];
    }
    const Frames *alone[] = {steadied("rim=0", &scenes[0]), steadied("rim=0", &scenes[1])};
    for (int n = 0; n < shot.count; n++)
        CHECK_FRAMES(whole->at[n], n < shot.cut ? alone[0]->at[n] : alone[1]->at[n - shot.cut], 0);
}

/* Luma is never this dark in the scene. */
static int blank_pixels(const Frames *frames)
{
    int count = 0;
    for (int n = 0; n < frames->count; n++) {
        EACH_SAMPLE(frames->at[n], 0, x, y)
            count += sample(frames->at[n], 0, x, y) < 45;
    }
    return count;
}

TEST(the_automatic_zoom_hides_the_edges_and_is_no_larger_than_that_needs)
{
    const Shot shot = {"nv12", 10, 1};
    Frames *out;
    const Line *lines = logged_run("edge=blank:rim=0:zoom_speed=100", &shot, &out);
    CHECK_EQUAL(blank_pixels(out), 0);
    const double zoom = (cabs(lines[5].correction.factor) - 1) * 100;
    CHECK(blank_pixels(steadied(text("edge=blank:rim=0:max_zoom=%f", zoom - 2.5), film_of(&shot))) > 0);
}

TEST(edges_are_mirrored_repeated_or_filled)
{
    const Frames *film = film_of(&(Shot){MAPPED, 7});
    const Shot jolted = {MAPPED, .pan = 2};
    ((Frames *)film)->at[3] = drawn(&jolted, 3, camera_at(&jolted, 3));
    /* That frame looks 6 pixels to the right, so about 5 are missing on the left. */
    const AVFrame *mirrored = steadied("zoom=0", film)->at[3];
    const double first = creal(shown_at(film->at[3], 0, 40));
    const double missing = first - (creal(shown_at(mirrored, 20, 40)) - 20);
    CHECK_NEAR(missing, 5.3, 0.7);
    CHECK_NEAR(creal(shown_at(mirrored, 0, 40)), first + missing - 1, 0.1);
    CHECK_NEAR(creal(shown_at(steadied("zoom=0:edge=clamp", film)->at[3], 0, 40)), first, 0.02);
    const AVFrame *filled = steadied("zoom=0:edge=blank:fillcolor=white", film)->at[3];
    CHECK_EQUAL(sample(filled, 0, 0, 40), 235 << 8);
    CHECK_EQUAL(sample(filled, 1, 0, 40), 128 << 8);
}

TEST(corrections_keep_to_their_limits)
{
    const Shot shot = {"nv12", 8, 1};
    Frames *out;
    const Line *lines = logged_run("rx=1:ry=0:max_angle=0.1:zoom=0", &shot, &out);
    double most[3] = {0};
    for (int n = 0; n < shot.count; n++) {
        const double complex shift = lines[n].correction.shift / lines[n].correction.factor;
        most[0] = fmax(most[0], fabs(creal(shift)));
        most[1] = fmax(most[1], fabs(cimag(shift)));
        most[2] = fmax(most[2], fabs(carg(lines[n].correction.factor)) / DEGREE);
    }
    CHECK_NEAR(most[0], 1, 0.002);
    CHECK_NEAR(most[1], 0, 0.002);
    CHECK_NEAR(most[2], 0.1, 0.002);
}

TEST(disabled_frames_are_untouched)
{
    const Frames *film = film_of(&(Shot){MAPPED, 16, 1});
    const Frames *out = steadied("zoom=3:enable=gte(n\\,4)", film);
    for (int n = 0; n < 4; n++)
        CHECK_FRAMES(out->at[n], film->at[n], 0);
    CHECK_AT_MOST(jitter(out, 4, out->count, 0), 0.25);
}

TEST(timestamps_are_kept_and_do_not_matter)
{
    static const int64_t times[] = {5, 6, 6, 900000, 900001, 3, INT64_MAX / 2};
    Frames *film = film_of(&(Shot){"nv12", FF_ARRAY_ELEMS(times), 1});
    const Frames *expected = steadied("smoothing=3", film);
    for (int n = 0; n < film->count; n++)
        film->at[n]->pts = times[n];
    const Frames *out = steadied("smoothing=3", film);
    for (int n = 0; n < film->count; n++)
        CHECK_FRAMES(out->at[n], expected->at[n], 0);
}

TEST(what_cannot_be_tracked_is_untouched)
{
    static const int sizes[][2] = {{1, 1}, {2, 2}, {3, 40}, {WIDTH, HEIGHT}};
    EACH(size, sizes) {
        const int width = (*size)[0];
        const int height = (*size)[1];
        Frames films[4] = {{.count = 1}, {.count = 8}, {.count = 8}, {.count = 8}};
        for (int n = 0; n < 8; n++) {
            films[0].at[n] = scene_frame("nv12", width, height, n);
            films[1].at[n] = flat_frame("nv12", width, height, 16, 128, 128);
            films[2].at[n] = flat_frame("nv12", width, height, n % 2 ? 235 : 20 * n, 128, 128);
            films[3].at[n] = noise_frame("nv12", width, height, n + 1);
        }
        EACH(film, films) {
            trying("%dx%d, film %td", width, height, film - films);
            const Frames *out = all_outputs("deshake_cuvf", film);
            CHECK_EQUAL(out->count, film->count);
            for (int n = 0; n < film->count; n++)
                CHECK_FRAMES(out->at[n], film->at[n], 0);
        }
    }
}

TEST(a_change_of_size_ends_the_scene_and_loses_no_frame)
{
    Frames *film = film_of(&(Shot){"nv12", 6, 1});
    const Frames *expected = steadied("rim=0", film);
    for (; film->count < 9; film->count++) {
        film->at[film->count] = scene_frame("p010", 40, 30, 1);
        film->at[film->count]->pts = film->count;
    }
    const Frames *out = outputs_at_own_times("deshake_cuvf=rim=0", frames_on_gpu(film, NULL));
    CHECK_EQUAL(out->count, film->count);
    for (int n = 0; n < film->count; n++)
        CHECK_FRAMES(out->at[n], n < expected->count ? expected->at[n] : film->at[n], 0);
}

TEST(bad_options_get_one_clear_line)
{
    static const char *const cases[][2] = {
        {"x=64", "leave nothing of the 64x48 picture"},
        {"h=0", "leave nothing of the 64x48 picture"},
        {"edge=original", "use mirror, clamp or blank"},
        {"zoom=-0.5", "zoom=-0.5 is not a percentage"},
        {"zoom=nan", "zoom"},
        {"rim=nan", "rim"},
        {"zoom_speed=nan", "zoom_speed"},
        {"max_zoom=nan", "max_zoom"},
        {"max_angle=nan", "max_angle"},
        {"blocksize=8", "blocksize"},
        {"filename=/no/such/folder/log", "Could not open the log file /no/such/folder/log"},
    };
    EACH(one, cases) {
        trying("%s", (*one)[0]);
        CHECK_REFUSED(text("deshake_cuvf=%s", (*one)[0]), new_frame("nv12", 64, 48), (*one)[1]);
    }
    set_variable("CUVF_HELD_MIB", "1");
    CHECK_REFUSED("deshake_cuvf=smoothing=120", new_frame("nv12", 128, 96), "CUVF_HELD_MIB");
}
