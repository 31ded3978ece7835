# cuvf --load: a filter of one's own in the stock ffmpeg.
# shellcheck shell=bash

ECHO=$CUVF_BUILD/samples/apps/echo.so
SOURCE=(-f lavfi -i testsrc2=64x48:d=0.4)

need_sample() { [ -f "$ECHO" ] || skip "the samples were not built"; }
loading() { cuvf --load "$1" ffmpeg -nostdin -y -v warning "${SOURCE[@]}" -vf "$2" -f framecrc -; }
checksums() { frames | cut -d, -f5,6; }

# library FILE NAME [COMPILER OPTIONS...]: a filter that leaves its output unwritten, and returns its option.
library() {
    need_tool cc
    pkg-config --exists libavutil || skip "needs FFmpeg's headers"
    # shellcheck disable=SC2046 # a list of flags
    cc -shared -fPIC -fvisibility=hidden -Wall -Wextra -Werror -Wno-missing-field-initializers -I"$CUVF_SOURCE/include" \
        $(pkg-config --cflags libavutil) -DNAME="\"$2\"" -o "$1" "${@:3}" - <<'C'
#include <cuvf.h>
#include <libavutil/opt.h>
#ifdef OTHER_FFMPEG
#undef LIBAVUTIL_VERSION_MAJOR
#define LIBAVUTIL_VERSION_MAJOR 3
#endif
static const AVOption options[] = {{"code", "to return", 0, AV_OPT_TYPE_INT, {0}, -2e9, 2e9}, {0}};
#ifdef LATER
static int init(void *, CuvfSetup *setup) { return setup->later = LATER, 0; }
static int process_turn(void *state, CuvfTurn *) { return *(int *)state; }
#define CALLBACKS NULL, NULL, NULL, 1, CUVF_FILTER_TAKES_ENABLE, init, process_turn
#else
static int process(void *state, const struct AVFrame *, struct AVFrame *, CuvfStream) { return *(int *)state; }
#define CALLBACKS NULL, process
#endif
#ifndef SIZE
#define SIZE sizeof(type)
#endif
static const CuvfFilterType type = {SIZE, NAME, "Does nothing.", sizeof(int), options, CALLBACKS};
CUVF_FILTER_LIBRARY(&type);
C
}
c_library() { library "$@" -std=gnu2x -xc; }

test_the_sample_matches_stock_filters() {
    need_sample
    local behind="split[a][b];[a]crop=32:48:0:0,tpad=start=3:start_mode=clone[l];[b]crop=32:48:32:0[r];[l][r]hstack=shortest=1"
    equal "$(loading "$ECHO" scale_cuvf=format=nv12,echo=delay=3,hwdownload_cuvf | checksums)" \
        "$(stock "${SOURCE[@]}" -vf "$behind,format=nv12" -frames:v 10 -f framecrc - | checksums)"
    equal "$(loading "$ECHO" format=nv12,echo=enable=0,hwdownload_cuvf | checksums)" \
        "$(stock "${SOURCE[@]}" -pix_fmt nv12 -f framecrc - | checksums)"
    contains "$(loading "$ECHO" format=yuv444p,echo@mine,hwdownload_cuvf 2>&1 | grep 'This takes nv12' || true)" "[echo"
}

test_its_filters_are_listed_for_children_and_shims() {
    need_sample
    unwrapped
    c_library "my first.so" first
    library second.so second -xc++
    local listed
    listed=$(cuvf --load "my first.so" --load second.so --load ./second.so sh -c 'cd / && ffmpeg -v error -filters' 2>&1)
    equal "$(grep -cE ' (first|second) +V->V +Does nothing' <<<"$listed")" 2
    lacks "$listed" cuvf:
    equal "$(cuvf --load "$ECHO" ffmpeg -hide_banner -h filter=echo 2>&1 | head -n 1)" "Filter echo"
    contains "$(cuvf --load "$ECHO" info)" " echo"

    cuvf make-shims --load "my first.so" shims >/dev/null
    contains "$(cd / && "$OLDPWD/shims/bin/ffmpeg" -v error -filters)" " first "
    refused "cannot load absent.so" cuvf make-shims --load absent.so other
    [ ! -e other ] || fail "it wrote the shims"
}

test_it_is_forbidden_with_user_kernels() {
    need_tool cc
    unwrapped
    cc -shared -fPIC -xc - -o marks.so <<<'int creat(const char *, unsigned);
        __attribute__((constructor)) static void mark(void) { creat("ran", 0600); }'
    export CUVF_NO_USER_KERNELS=1
    refused "turned off here by CUVF_NO_USER_KERNELS" loading marks.so null
    CUVF_LOAD=marks.so refused "turned off here by CUVF_NO_USER_KERNELS" ours "${SOURCE[@]}" -vf mine -f null -
    [ ! -e ran ] || fail "the library ran"
    CUVF_NO_USER_KERNELS=0 refused "it lists no filters" loading marks.so mine
    [ -e ran ] || fail "the library did not run"
}

test_a_library_that_cannot_be_used_is_named() {
    unwrapped
    c_library good.so mine
    c_library other.so mine -DOTHER_FFMPEG
    c_library taken.so hflip
    c_library dash.so my-f
    c_library sizeless.so mine -DSIZE=0
    head -c 5000 good.so >cut.so
    echo 'int main;' >text.so
    cp good.so a:b.so
    cc -shared -fPIC -xc - -o needy.so <<<'void absent(void); void call(void) { absent(); }'
    refused "--load takes the path" cuvf --load
    refused "cannot load absent.so: No such file" loading absent.so mine
    refused "not a regular file" loading . mine
    refused "without a ':'" loading a:b.so mine
    refused "not a whole shared library" loading cut.so mine
    refused "not a whole shared library" loading text.so mine
    refused "undefined symbol: absent" loading needy.so mine
    refused "built for libavutil 3" loading other.so mine
    refused "dash.so: A filter's name must be 1 to 64 letters, digits and underscores, unlike 'my-f'" loading dash.so mine
    refused "sizeless.so: Cannot add the filter mine. Set CuvfFilterType.struct_size" loading sizeless.so mine
    refused "taken.so: Cannot add the filter hflip: its name is taken" loading taken.so mine
    # The others are still loaded.
    contains "$(CUVF_LOAD=:absent.so::good.so cuvf ffmpeg -v quiet -filters)" " mine "
}

test_frames_that_wait_survive_a_rebuild_of_the_graph() {
    c_library late.so late -DLATER=3
    stock "${SOURCE[@]}" -c:v mjpeg -f mjpeg first.mjpeg
    stock -f lavfi -i testsrc2=32x24:d=0.2 -c:v mjpeg -f mjpeg second.mjpeg
    cat first.mjpeg second.mjpeg >both.mjpeg
    local job=(-i both.mjpeg -fps_mode passthrough -f framecrc -vf)
    equal "$(cuvf --load late.so ffmpeg -nostdin -v error "${job[@]}" late=enable=0,scale_cuvf=16:12,hwdownload_cuvf - | checksums)" \
        "$(ours -v error "${job[@]}" scale_cuvf=16:12,hwdownload_cuvf - | checksums)"
}

test_a_failed_callback_fails_the_job() {
    unwrapped
    c_library mine.so mine
    local code
    # A driver's status, EAGAIN, AVERROR_EOF and AVERROR_EXIT.
    for code in 700 -11 -541478725 -1414092869; do
        refused "The filter failed on a frame" loading mine.so "mine=$code,hwdownload_cuvf"
    done
}
