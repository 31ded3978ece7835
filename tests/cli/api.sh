# shellcheck shell=bash

test_only_the_api_and_ffmpegs_own_functions_are_exported() {
    need_tool nm
    local major symbols stock symbol
    major=$(avfilter_major)
    symbols=$(nm -D --defined-only "$CUVF_BUILD/libcuvf.so.$major" | awk '$2 != "A" { print $3 }' | LC_ALL=C sort)
    # Once released, a name stays in this list.
    equal "$(grep -v ^av <<<"$symbols")" "$(printf 'cuvf_%s@@CUVF_1\n' filter_register \
        print_info problem stats_enable stats_read tensor_read tensor_reader_create tensor_reader_free \
        tensor_write tensor_writer_create tensor_writer_free version)"
    equal "$(grep -c '^CUVF_API' "$CUVF_SOURCE/include/cuvf.h")" "$(grep -c '^cuvf_' <<<"$symbols")"

    # The rest stand in for FFmpeg's. Only libavfilter's are seen by a caller that names no version.
    stock=$(ldd "$(command -v ffmpeg)" | awk '/libav(filter|format|codec|util)/ { print $3 }' | xargs nm -D --defined-only)
    for symbol in avfilter_graph_parse_ptr avformat_open_input avcodec_open2 av_hwdevice_ctx_create; do
        contains "$symbols" "$(grep -o "$symbol@@.*" <<<"$stock" | tr -s @)"$'\n'
    done
    equal "$(grep @@ <<<"$symbols" | grep -cvE '^(cuvf|avfilter|av_filter)_' || true)" 0
}

test_the_header_stands_alone_and_its_layout_is_frozen() {
    need_tool cc
    need_tool c++
    cat >check.c <<'C'
#include <cuvf.h>
#define AT(type, field, offset) typedef char type##_##field[offsetof(type, field) == (offset) ? 1 : -1];
AT(CuvfShape, format, 8) AT(CuvfFilterType, options, 32) AT(CuvfFilterType, close, 56) AT(CuvfStats, gpu_seconds, 16)
AT(CuvfTensorFormat, resize, 32) AT(CuvfTensorFormat, fill, 60) AT(CuvfTensorItem, placed, 24)
AT(CuvfFilterType, process_turn, 80) AT(CuvfSetup, later, 24) AT(CuvfTurn, drop, 56) AT(CuvfFilterLibrary, types, 16)
AT(CuvfTurn, later, 68)
typedef char sizes[sizeof(CuvfShape) == 12 && sizeof(CuvfRect) == 16 && sizeof(CuvfTensorItem) == 40 ? 1 : -1];
typedef char values[CUVF_TENSOR_F16 == 1 && CUVF_TENSOR_U8 == 2 ? 1 : -1];
C
    local flags=(-fsyntax-only -Wall -Wextra -pedantic -Werror -I "$CUVF_SOURCE/include")
    cc -std=c99 "${flags[@]}" check.c
    c++ -x c++ -std=c++11 "${flags[@]}" check.c
}

test_stats_end_the_job_and_change_nothing() {
    local job=(ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x48:d=0.4 -vf
        'hwupload_cuvf,framestep=2,scale_cuvf@small=32:24,framestep=5,hwdownload_cuvf' -f framecrc -)
    cuvf "${job[@]}" >plain 2>log
    equal "$(wc -c <log)" 0
    cuvf --stats "${job[@]}" >timed 2>log
    cmp plain timed
    local time='[1-9][0-9.]* us of GPU time a frame'
    [ -z "$CUVF_EMULATE" ] || time='not timed by this driver'
    equal "$(sort log | sed "s/$time/TIME/")" "cuvf: Parsed_hwdownload_cuvf_4: 1 frame, not timed, as the first frame is left out
cuvf: Parsed_hwupload_cuvf_0: 10 frames, TIME
cuvf: scale_cuvf@small: 5 frames, TIME"
}

test_stats_cover_downloads() {
    cuvf --stats ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x48:d=0.2 -vf hwupload_cuvf,hwdownload_cuvf -f null - 2>log
    contains "$(cat log)" "Parsed_hwdownload_cuvf_1: 5 frames, "
    lacks "$(cat log)" " 0.0 us"
}

test_flags_set_the_plugins_variables() {
    equal "$(cuvf --stats --auto printenv CUVF_AUTO CUVF_STATS | paste -s)" $'1\t1'
    equal "$(cuvf env | { grep -cE '^CUVF_(AUTO|NVDEC|STATS)=' || true; })" 0
}

test_the_man_page_has_every_flag_and_variable() {
    local page word
    page=$(tr -d "\\\\" <"$CUVF_SOURCE/docs/cuvf.1")
    for word in $(cuvf --help | grep -oE -- '--[a-z]+|make-shims|check-kernel') CUVF_{AUTO,AUTO_ALWAYS,AUTO_SKIP,NVDEC,STATS,FUSE,PIN,NO_USER_KERNELS,LOAD,CACHE_DIR,NVRTC,EMULATOR}; do
        contains "$page" "$word"
    done
    need_tool groff
    lacks "$(groff -man -ww -z "$CUVF_SOURCE/docs/cuvf.1" 2>&1)" warning
}
