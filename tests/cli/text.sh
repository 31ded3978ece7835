# subtitles_cuvf and drawtext_cuvf through the ffmpeg tool.
# shellcheck shell=bash

FONT=$CUVF_SOURCE/tests/text/fonts/blocks.ttf
PICTURE=(-f lavfi -i color=gray:160x90:d=0.2)

is_built() { cuvf ffmpeg -v quiet -filters | grep " $1 " >/dev/null; }
need_ours() { is_built "$1" || skip "this build has no $1"; }
cue() { printf '1\n00:00:00,000 --> 00:00:05,000\n%s\n' "$1"; }
drawn() { ours "${PICTURE[@]}" -vf "$1,hwdownload_cuvf" -f framecrc - | frames; }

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
    for name in subtitles drawtext; do
        if ! is_built ${name}_cuvf; then
            contains "$(ours "${PICTURE[@]}" -vf "${name}_cuvf=a" -f null - 2>&1 || true)" "-D$name=enabled"
            absent=1
        fi
    done
    ((absent)) || skip "this build has both filters"
}
