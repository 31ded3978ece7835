# The ways into cuvf's filters from the stock programs, and what happens when the build does not fit.
# shellcheck shell=bash

PATTERN=(-f lavfi -i 'testsrc2=64x48:d=0.2,format=yuv420p')
ROUND_TRIP=hwupload_cuvf,hwdownload_cuvf

test_vf() {
    equal "$(ours "${PATTERN[@]}" -vf $ROUND_TRIP -f framecrc -)" "$(stock "${PATTERN[@]}" -f framecrc -)"
}

test_filter_complex_with_audio() {
    graph() { echo "[0]split[a][b];[a]$1[c];[b]hflip[d];[c][d]hstack[v];sine=d=0.2,volume=0.5[s]"; }
    equal "$(ours "${PATTERN[@]}" -filter_complex "$(graph $ROUND_TRIP)" -map '[v]' -map '[s]' -f framecrc -)" \
        "$(stock "${PATTERN[@]}" -filter_complex "$(graph null)" -map '[v]' -map '[s]' -f framecrc -)"
}

test_lavfi_input_and_ffprobe() {
    local graph=testsrc2=64x48:d=0.2,scale_cuvf=32:-1,hwdownload_cuvf
    ours -f lavfi -i $graph out.y4m
    equal "$(probe out.y4m width,height,nb_read_frames)" 32,24,5
    equal "$(cuvf ffprobe -v error -f lavfi -i $graph -show_entries stream=width,height -of csv=p=0)" 32,24
}

test_listing_and_help() {
    local listing
    listing=$(cuvf ffmpeg -v quiet -filters)
    contains "$listing" " tonemap_cuvf "
    equal "$(grep -v _cuvf <<<"$listing")" "$(ffmpeg -v quiet -filters)"
    contains "$(cuvf ffmpeg -v quiet -h filter=scale_cuvf)" force_original_aspect_ratio
}

# The tool prints every log line, of any level, while it shows help.
test_help_comes_alone() {
    equal "$(cuvf ffmpeg -hide_banner -h filter=eq_cuvf 2>&1 | sed -n 1p)" "Filter eq_cuvf"
    equal "$(cuvf --auto ffmpeg -hide_banner -h filter=eq_cuvf 2>&1 | sed -n 1p)" "Filter eq_cuvf"
}

test_sendcmd_reaches_an_instance() {
    preloading encoder_spy "${PATTERN[@]}" -noautoscale \
        -vf "sendcmd=c='0.1 scale_cuvf@it w 16',scale_cuvf@it=32:24" -f null -
    equal "$(cut -d' ' -f1 frames.txt | uniq -c | xargs)" "3 32x24 2 16x24"
}

test_a_refused_command_leaves_an_unset_option_unset() {
    preloading encoder_spy "${PATTERN[@]}" -noautoscale \
        -vf "sendcmd=c='0.04 scale_cuvf h bad;0.1 scale_cuvf w 16',scale_cuvf=w=32" -f null -
    equal "$(cut -d' ' -f1 frames.txt | uniq -c | xargs)" "3 32x48 2 16x48"
}

test_an_unknown_ffmpeg_keeps_its_own_filters() {
    unwrapped
    local fault expected
    expected=$(stock "${PATTERN[@]}" -vf hflip -f framecrc -)
    local next=$(($(avfilter_major) + 1)) of_next
    if ((next > 12)); then of_next="does not know libavfilter $next"; else of_next="has no libcuvf-avfilter-$next.so"; fi
    for fault in major:"$of_next" pads:"pad layout" filters:"filter layout" behaviour:"trial graph"; do
        export FALSIFY=${fault%%:*}
        equal "$(preloading false_ffmpeg "${PATTERN[@]}" -vf hflip -f framecrc - 2>/dev/null)" "$expected"
        refused "${fault#*:}" preloading false_ffmpeg "${PATTERN[@]}" -vf scale_cuvf -f null -
    done
}

test_an_ffmpeg_without_cuda_is_named_as_the_cause() {
    unwrapped
    export FALSIFY=cuda
    refused "built without CUDA" preloading false_ffmpeg "${PATTERN[@]}" -vf scale_cuvf -f null -
    equal "$(CUVF_AUTO=1 preloading false_ffmpeg "${PATTERN[@]}" -vf hflip -f framecrc - 2>log)" \
        "$(stock "${PATTERN[@]}" -vf hflip -f framecrc -)"
    contains "$(cat log)" "everything stays on the CPU. This FFmpeg was built without CUDA"
}

test_cuda_frames_into_a_cpu_encoder_name_the_remedy() {
    unwrapped
    refused "add hwdownload_cuvf" ours "${PATTERN[@]}" -vf scale_cuvf=32:24 -c:v ffv1 out.mkv
}

# The general kernels would pass the tests of these too.
test_halving_and_rgb_take_their_own_kernels() {
    loaded() {
        ours -v verbose -f lavfi -i "testsrc2=216x64:d=0.04,format=$1" -vf "scale_cuvf=$2" -f null - 2>&1 |
            sed -n 's/.*Loaded kernel \([a-z0-9_]*\) .*/\1/p'
    }
    equal "$(loaded nv12 format=bgr0)" to_rgb_420
    equal "$(loaded rgb0 format=p010)" from_rgb_420_8
    equal "$(loaded nv12 108:32)" halve_8
    equal "$(loaded p010 108:32:flags=lanczos)" halve_16_long
}
