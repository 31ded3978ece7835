# subtitles_cuvf, ass_cuvf and drawtext_cuvf through the ffmpeg tool.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

FONT=$CUVF_SOURCE/tests/text/fonts/blocks.ttf
PICTURE=(-f lavfi -i color=gray:160x90:d=0.2)

is_built() { cuvf ffmpeg -v quiet -filters | grep " $1 " >/dev/null; }
need_ours() { is_built "$1" || skip "this build has no $1"; }
cue() { printf '1\n00:00:00,000 --> 00:00:05,000\n%s\n' "$1"; }
drawn() { ours "${PICTURE[@]}" -vf "$1,hwdownload_cuvf" -f framecrc - | frames; }
# How many frames in a row are alike, for each such row.
repeats() { grep -v '^#' | awk '{ print $NF }' | uniq -c | awk '{ print $1 }' | xargs; }

without_fonts() {
    echo '<fontconfig><cachedir>.</cachedir></fontconfig>' >fonts.conf
    # libass leaks an empty font set here, for the stock filter too.
    echo leak:FcFontSetCreate >leaks
    FONTCONFIG_FILE=$PWD/fonts.conf LSAN_OPTIONS=suppressions=$PWD/leaks:print_suppressions=0 "$@"
}

test_a_track_of_a_media_file_is_drawn_with_its_attached_font() {
    need_ours subtitles_cuvf
    cue A >first.srt
    cue 一二三 >second.srt
    stock "${PICTURE[@]}" -i first.srt -i second.srt -map 0 -map 1 -map 2 -c:v ffv1 -c:s:0 srt -c:s:1 ass \
        -attach "$FONT" -metadata:s:t mimetype=font/ttf "a film.mkv"
    local style=force_style=FontName=Blocks first second
    first=$(drawn "subtitles_cuvf=first.srt:$style:fontsdir=$(dirname "$FONT")")
    second=$(drawn "subtitles_cuvf=second.srt:$style:fontsdir=$(dirname "$FONT")")
    [ "$first" != "$second" ] || fail "both tracks look the same"
    equal "$(without_fonts drawn "subtitles_cuvf=a film.mkv:$style")" "$first"
    equal "$(without_fonts drawn "subtitles_cuvf=a film.mkv:si=1:$style")" "$second"
}

test_a_track_of_an_mp4_file_is_drawn() {
    need_ours subtitles_cuvf
    cue Words >words.srt
    stock "${PICTURE[@]}" -i words.srt -c:v mpeg4 -c:s mov_text film.mp4
    [ "$(drawn subtitles_cuvf=film.mp4)" != "$(drawn hwupload_cuvf)" ] || fail "nothing was drawn"
}

test_bitmap_subtitles_point_to_overlay() {
    need_ours subtitles_cuvf
    printf 'PG\0\0\0\0\0\0\0\0\x80\0\0%.0s' {1..8} >pictures.sup
    refused "draw them with overlay_cuvf" ours "${PICTURE[@]}" -vf subtitles_cuvf=pictures.sup -f null -
}

test_utf16_without_a_mark_is_named() {
    need_ours subtitles_cuvf
    cue Words >words.srt
    stock -i words.srt words.ass
    local kind order
    for kind in ass srt; do
        for order in LE BE; do
            iconv -t "UTF-16$order" "words.$kind" >"wide.$kind"
            refused "is UTF-16 with no byte order mark" ours "${PICTURE[@]}" -vf "subtitles_cuvf=wide.$kind" -f null -
        done
    done
    iconv -t UTF-16 words.ass >marked.ass
    equal "$(drawn subtitles_cuvf=marked.ass)" "$(drawn subtitles_cuvf=words.ass)"
}

test_a_colon_in_a_file_name_is_named() {
    need_ours subtitles_cuvf
    cue Words | tee words.srt >take:1.srt
    refused "write ./take:1.srt" ours "${PICTURE[@]}" -vf "subtitles_cuvf='take\:1.srt'" -f null -
    equal "$(drawn "subtitles_cuvf='./take\:1.srt'")" "$(drawn subtitles_cuvf=words.srt)"
}

test_an_ass_script_may_come_through_a_pipe() {
    need_ours ass_cuvf
    cp "$CUVF_SOURCE/tests/text/line.ass" .
    equal "$(drawn ass_cuvf=/dev/fd/3 3< <(cat line.ass))" "$(drawn ass_cuvf=line.ass)"
}

test_twins_start_a_cue_on_the_frame_that_stock_does() {
    need_ours ass_cuvf
    need_filter ass
    # In floating point, 111 / 30 of a second is just short of 3700 ms.
    sed 's/0:00:00.00/0:00:03.70/' "$CUVF_SOURCE/tests/text/line.ass" >late.ass
    local filter picture=(-f lavfi -i color=gray:64x36:r=30:d=3.8)
    for filter in ass subtitles; do
        equal "$(auto -v error "${picture[@]}" -vf "trim=3.6,$filter=late.ass" -fps_mode passthrough -f framecrc - | repeats)" \
            "$(stock "${picture[@]}" -vf "trim=3.6,$filter=late.ass" -fps_mode passthrough -f framecrc - | repeats)"
    done
}

test_a_twin_takes_no_fallback_font() {
    need_ours drawtext_cuvf
    need_filter drawtext
    local options="text=AB:fontfile=$FONT:fontsize=64:fontcolor=white"
    auto -v error "${PICTURE[@]}" -vf "drawtext=$options" -c:v ffv1 twin.mkv
    stock "${PICTURE[@]}" -vf "drawtext=$options" -c:v ffv1 stock.mkv
    ours "${PICTURE[@]}" -vf "drawtext_cuvf=$options,hwdownload_cuvf" -c:v ffv1 named.mkv
    contains "$(verdict "${PICTURE[@]}" -vf "drawtext=$options" -f null -)" "GPU: drawtext."
    at_least "$(psnr twin.mkv stock.mkv)" 45
    at_least 30 "$(psnr named.mkv stock.mkv)"
}

test_a_system_without_fonts_is_named() {
    need_ours subtitles_cuvf
    need_ours drawtext_cuvf
    cue Words >words.srt
    refused "There is no font to draw" without_fonts ours "${PICTURE[@]}" -vf subtitles_cuvf=words.srt -f null -
    refused "There is no font 'Sans'" without_fonts ours "${PICTURE[@]}" -vf drawtext_cuvf=text=A -f null -
    without_fonts drawn "drawtext_cuvf=text=A:fontfile=$FONT" >/dev/null
}

test_a_build_without_them_says_why() {
    local name absent=0
    for name in subtitles ass drawtext; do
        if ! is_built ${name}_cuvf; then
            contains "$(ours "${PICTURE[@]}" -vf "${name}_cuvf=a" -f null - 2>&1 || true)" "-D${name/ass/subtitles}=enabled"
            absent=1
        fi
    done
    ((absent)) || skip "this build has both filters"
}
