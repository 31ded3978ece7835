# The measurements through the ffmpeg command, on decoded clips, against their twins.
# shellcheck shell=bash

# said COMMAND ARGUMENT...: the filters' log lines. Only cropdetect's limit, which FFmpeg 5.1 lacks, is left out.
# They are found by their words, since another thread's unfinished line can take a line's prefix away.
said() {
    "$@" -an -v info -nostats -f null - 2>&1 |
        grep -oE '(XPSNR  |PSNR y:|SSIM Y:|x1:|black_start:|lavfi\.(scd|freezedetect)\.).*' | sed 's/ limit:[^ ]*//'
}

# Both texts have the same words, and numbers that are at most $3 apart.
near() {
    paste -d '\n' <(tr -s ':() ' '\n' <<<"$1") <(tr -s ':() ' '\n' <<<"$2") |
        awk -v most="$3" 'NR % 2 { a = $0; next } a != $0 && !(a ~ /^[0-9.]+$/ && (a - $0) ^ 2 <= most ^ 2) { exit 1 }' ||
        fail "got '$1', not '$2'"
}

test_scores_of_an_encode_are_the_twins() {
    local clip score
    for clip in full-range hdr10; do
        stock -i "$CLIPS/$clip.mp4" -frames:v 3 -c:v ffv1 original.mkv
        stock -i original.mkv -vf gblur=2,noise=alls=6 -pix_fmt "$(probe original.mkv pix_fmt)" -c:v ffv1 encoded.mkv
        for score in psnr ssim; do
            local actual expected
            actual=$(said ours -i encoded.mkv -i original.mkv -lavfi "${score}_cuvf=ours.log:async_depth=2")
            expected=$(said stock -cpuflags 0 -i encoded.mkv -i original.mkv -lavfi "$score=twins.log")
            contains "$actual" "${score^^} "
            near "$actual" "$expected" 0.0001
            equal "$(wc -l <ours.log)" 3
            near "$(cat ours.log)" "$(cat twins.log)" 0.0001
        done
    done
}

# The graphs are those that ab-av1 writes. The files have different time bases.
test_auto_has_xpsnr_in_every_ffmpeg() {
    stock -i "$CLIPS/hlg.mp4" -frames:v 3 -vf scale=256:144,format=yuv420p -c:v libx264 -qp 0 original.mp4
    stock -i original.mp4 -c:v libx264 -crf 35 encoded.mkv
    local graph actual inputs=(-i original.mp4 -i encoded.mkv)
    local auto=(cuvf --auto ffmpeg -nostdin -nostats)
    export CUVF_AUTO_ALWAYS=1
    contains "$("${auto[@]}" -v quiet -filters)" " xpsnr "
    for graph in '[0:v][1:v]xpsnr' '[0:v]format=yuv420p10le[ref];[1:v]format=yuv420p10le[dis];[ref][dis]xpsnr'; do
        actual=$("${auto[@]}" "${inputs[@]}" -filter_complex "$graph" -f null - 2>&1)
        lacks "${actual/Left on the CPU: nothing}" "Left on the CPU"
        contains "$actual" "(minimum: "
        equal "$(grep -o 'XPSNR  .*' <<<"$actual")" "$(said ours "${inputs[@]}" -lavfi "${graph}_cuvf")"
        inputs=(-r 60 -i original.mp4 -r 60 -i encoded.mkv)
    done
    equal "$("${auto[@]}" -v error "${inputs[@]}" -lavfi xpsnr -f framecrc - | frames | cut -d, -f6)" \
        "$(stock -i original.mp4 -f framecrc - | frames | cut -d, -f6)"
}

test_xpsnr_of_an_encode_is_the_twins() {
    need_filter xpsnr
    stock -i "$CLIPS/hdr10.mp4" -frames:v 3 -vf scale=256:144 -c:v ffv1 original.mkv
    stock -i original.mkv -vf gblur=2 -c:v ffv1 encoded.mkv
    local actual job=(-i original.mkv -i encoded.mkv -lavfi xpsnr=-)
    actual=$(CUVF_AUTO_ALWAYS=1 cuvf --auto ffmpeg -nostdin "${job[@]}" -f null - 2>log)
    contains "$(cat log)" "xpsnr. Left on the CPU: nothing."
    contains "$actual" "XPSNR average, 3 frames"
    near "$actual" "$(stock "${job[@]}" -f null -)" 0.00011
}

test_auto_leaves_a_scores_lossy_conversions_to_ffmpeg() {
    local pair first second format filter auto=(cuvf --auto ffmpeg -nostdin)
    export CUVF_AUTO_ALWAYS=1
    stock -i "$CLIPS/hdr10.mp4" -an -frames:v 2 -vf scale=128:72,setparams=colorspace=bt470bg -c:v ffv1 ten.mkv
    stock -i ten.mkv -vf gblur=0.6,format=yuv420p -c:v ffv1 eight.mkv
    stock -i ten.mkv -pix_fmt yuvj420p -c:v mjpeg full.mkv
    for pair in eight:ten:yuv420p ten:eight:yuv420p10le eight:full:yuv420p; do
        IFS=: read -r first second format <<<"$pair"
        local inputs=(-i "$first.mkv" -i "$second.mkv")
        for filter in psnr ssim; do
            near "$(said "${auto[@]}" "${inputs[@]}" -lavfi $filter)" "$(said stock "${inputs[@]}" -lavfi $filter)" 0.001
        done
        # Not every FFmpeg has an xpsnr to compare with.
        stock -i "$second.mkv" -vf "scale=out_range=tv,format=$format" -c:v ffv1 converted.mkv
        near "$(said "${auto[@]}" "${inputs[@]}" -lavfi xpsnr)" "$(said ours -i "$first.mkv" -i converted.mkv -lavfi xpsnr_cuvf)" 0.001
    done
    contains "$("${auto[@]}" -i ten.mkv -i eight.mkv -lavfi xpsnr -f null - 2>&1)" "Left on the CPU: nothing."
}

test_the_encode_is_the_input_to_scale() {
    local inputs=(-f lavfi -i testsrc2=32x32:d=0.04 -f lavfi -i testsrc2=64x48:d=0.04 -f null - -lavfi)
    refused "add scale_cuvf=64:48 to the first" ours "${inputs[@]}" psnr_cuvf
    refused "add scale_cuvf=64:48 to the first" ours "${inputs[@]}" ssim_cuvf
    refused "add scale_cuvf=32:32 to the second" ours "${inputs[@]}" xpsnr_cuvf
}

test_detectors_log_what_their_twins_do() {
    local story='trim=end_frame=4,scale=160:90,pad=176:120:8:14,settb=1/25,setpts=N,fps=25'
    story+=',tpad=start=4:stop=5:stop_mode=clone,tpad=stop=3'
    stock -i "$CLIPS/hlg.mp4" -vf "$story" -c:v ffv1 story.mkv
    local filter actual
    for filter in cropdetect=reset=5 scdet=t=8 blackdetect=d=0.05 freezedetect=d=0.1; do
        actual=$(said ours -i story.mkv -vf "${filter/=/_cuvf=}")
        [ -n "$actual" ] || fail "$filter found nothing"
        equal "$actual" "$(said stock -i story.mkv -vf "$filter")"
    done
}

test_decoder_surfaces_are_not_starved() {
    need_gpu
    stock -stream_loop 3 -i "$CLIPS/hdr10.mp4" -c copy long.mp4
    local decode=(-hwaccel cuda -hwaccel_output_format cuda -i long.mp4)
    local detectors=scdet_cuvf=async_depth=16,freezedetect_cuvf=async_depth=16,cropdetect_cuvf=async_depth=16
    if (($(avfilter_major) >= 9)); then decode=(-hwaccel_flags +unsafe_output "${decode[@]}"); fi
    said stock -i long.mp4 -vf cropdetect >twins.log
    said ours "${decode[@]}" -vf "$detectors" | grep crop= >ours.log
    at_least "$(wc -l <twins.log)" 64
    diff ours.log twins.log | head
    contains "$(said ours "${decode[@]}" "${decode[@]}" -lavfi psnr_cuvf=psnr.log:async_depth=16)" "min:inf"
    equal "$(wc -l <psnr.log)" "$(($(wc -l <twins.log) + 2))"
}
