# Filters with several inputs, through the ffmpeg command.
# shellcheck shell=bash

first=(-f lavfi -i "testsrc2=64x48:r=25:d=0.6,format=yuv420p")
second=(-f lavfi -i "testsrc2=32x48:r=10:d=1,negate,format=yuv420p")
endless=(-f lavfi -i "testsrc2=32x48:r=10,negate,format=yuv420p")
checksums=(-fps_mode passthrough -enc_time_base 1/1000 -pix_fmt yuv420p -f framecrc -)

# The duration column is left out: versions of ffmpeg guess it differently.
pictures() { frames | cut -d, -f3,5,6; }

# like_twin GRAPH INPUTS...: GRAPH gives the same frames with and without _cuvf.
like_twin() {
    local graph=$1 expected
    shift
    expected=$(stock "$@" -filter_complex "${graph//_cuvf/}" "${checksums[@]}" | pictures)
    at_least "$(wc -l <<<"$expected")" 5
    equal "$(ours "$@" -filter_complex "$graph,hwdownload_cuvf" "${checksums[@]}" | pictures)" "$expected"
}

test_mixed_rates_give_the_twins_frames() {
    like_twin '[0][1]hstack_cuvf' "${first[@]}" "${second[@]}"
    like_twin '[1]split[a][b];[a][0][b]xstack_cuvf=inputs=3:layout=0_0|w0_0|0_h0:fill=red' "${first[@]}" "${second[@]}"
    like_twin '[0][1]overlay_cuvf=8:-6' "${first[@]}" "${second[@]}"
}

test_an_endless_input_does_not_keep_the_job_running() {
    like_twin '[0][1]hstack_cuvf=shortest=1' "${first[@]}" "${endless[@]}"
    like_twin '[0][1]overlay_cuvf=shortest=1' "${first[@]}" "${endless[@]}"
    like_twin '[0][1]overlay_cuvf=eof_action=pass' "${first[@]}" "${endless[@]}"
    equal "$(ours "${endless[@]}" "${second[@]}" -filter_complex 'xfade_cuvf=offset=0.5:duration=0.2,hwdownload_cuvf' \
        "${checksums[@]}" | pictures | wc -l)" 15
}

test_a_following_fps_keeps_the_last_frame() {
    local graph
    for graph in overlay_cuvf hstack_cuvf xfade_cuvf=duration=0.2; do
        equal "$(ours "${first[@]}" -filter_complex "split,$graph,fps=25,hwdownload_cuvf" "${checksums[@]}" |
            pictures | wc -l)" 15
    done
}

test_a_png_logo_goes_over_cuda_frames() {
    stock -f lavfi -i color=white@0.5:16x16,format=rgba -frames:v 1 'my logo.png'
    local logo
    for logo in '' '-loop 1'; do
        # shellcheck disable=SC2086 # it is empty, or two words
        ours -f lavfi -i color=black:32x16:d=0.2,format=nv12 $logo -i 'my logo.png' -filter_complex \
            "[0]hwupload_cuvf[m];[m][1]overlay_cuvf=16:0${logo:+:shortest=1},hwdownload_cuvf" -pix_fmt yuv420p out.yuv
        equal "$(stat -c %s out.yuv)" $((5 * 32 * 16 * 3 / 2))
        equal "$(od -An -tu1 -j $((4 * 768 + 15)) -N2 out.yuv | xargs)" "16 125"
    done
}

test_the_lavfi_device_and_movie_sources_work() {
    stock -f lavfi -i color=white:16x16,format=rgba -frames:v 1 logo.png
    ours -f lavfi -i 'color=black:32x16:d=0.2,format=yuv420p[m];movie=logo.png[l];[m][l]overlay_cuvf=16,split,vstack_cuvf,hwdownload_cuvf=format=rgb24' \
        out.rgb
    equal "$(stat -c %s out.rgb)" $((5 * 32 * 32 * 3))
    equal "$(od -An -tu1 -j $(((4 * 1024 + 31 * 32 + 15) * 3)) -N6 out.rgb | xargs)" "0 0 0 255 255 255"
}

# segment TIME TYPE BYTES: of a PGS stream; all are hexadecimal.
segment() { printf '5047%s00000000%s%04x%s' "$1" "$2" $((${#3} / 2)) "$3"; }

# A white box of 16x2 at (8, 4) on a canvas of 64x48, from 0.2 s to 0.4 s.
write_pgs() {
    local shown=00004650 hidden=00008ca0 row=0090010000
    {
        segment $shown 16 00400030100000800000010000000000080004
        segment $shown 17 01000008000400100002
        segment $shown 14 000001eb8080ff
        segment $shown 15 000000c000000e00100002$row$row
        segment $shown 80 ''
        segment $hidden 16 0040003010000100000000
        segment $hidden 80 ''
    } | sed 's/../\\x&/g' | { printf '%b' "$(cat)"; } >"$1"
}

test_bitmap_subtitles_come_and_go() {
    write_pgs box.sup
    stock -f lavfi -i color=black:64x48:d=0.6 -copyts -i box.sup -map 0 -map 1 -c:v ffv1 -c:s copy pgs.mkv
    stock -i pgs.mkv -map 0 -c:v copy -c:s dvdsub dvd.mkv
    local file filter
    for file in pgs.mkv dvd.mkv; do
        for filter in overlay overlay_cuvf,hwdownload_cuvf; do
            ours -i $file -filter_complex "[0:v][0:s]$filter,crop=2:2:12:4" -pix_fmt yuv420p -f rawvideo - |
                od -An -tu1 -v -w6 | awk '{ printf "%s ", $1 }' >"$filter.txt"
        done
        contains "$(cat overlay.txt)" "16 235 235 235"
        equal "$(cat overlay_cuvf,hwdownload_cuvf.txt)" "$(cat overlay.txt)"
    done
}

test_a_logo_over_nvdec_keeps_1080_rows() {
    need_gpu
    stock -f lavfi -i testsrc2=1920x1080:d=0.4 -c:v libx264 -preset ultrafast -pix_fmt yuv420p in.mp4
    stock -f lavfi -i color=white@0.5:64x64,format=rgba -frames:v 1 logo.png
    stock -i in.mp4 -i logo.png -filter_complex 'overlay=W-w:H-h' -pix_fmt yuv420p twin.y4m
    local flags
    for flags in 0 unsafe_output; do
        [ $flags = 0 ] || (($(avfilter_major) >= 9)) || continue
        ours -hwaccel cuda -hwaccel_output_format cuda -hwaccel_flags $flags -i in.mp4 -i logo.png \
            -filter_complex 'overlay_cuvf=W-w:H-h,hwdownload,format=nv12' -pix_fmt yuv420p out.y4m
        equal "$(probe out.y4m width,height,nb_read_frames)" 1920,1080,10
        at_least "$(psnr out.y4m twin.y4m)" 70
    done
}
