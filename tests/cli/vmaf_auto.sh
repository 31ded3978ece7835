# libvmaf and libvmaf_cuda under --auto, and the commands that other programs write.
# shellcheck shell=bash

# shellcheck source=tests/support/vmaf.sh
. "$CUVF_SOURCE/tests/support/vmaf.sh"
# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

PAIR=(-i distorted.nut -i reference.nut)

# A model that is quick to work out stands for the default one.
prepare() {
    need_vmaf
    hide_real_models
    install_model by_psnr models vmaf_v0.6.1
    encoded_pair 96x64 yuv420p 4
}

named() { ours -v info "${PAIR[@]}" -lavfi "libvmaf_cuvf${1:+=$1}" -f null - 2>&1 | summary; }

test_both_names_are_listed_and_score() {
    prepare
    equal "$(auto -filters 2>&1 | awk '$2 ~ /^libvmaf/ { print $2, $3 }' | LC_ALL=C sort | xargs)" "libvmaf VV->V libvmaf_cuda VV->V libvmaf_cuvf VV->V"
    auto "${PAIR[@]}" -lavfi libvmaf -f null - 2>said
    contains "$(cat said)" "[Parsed_libvmaf_0 @"
    equal "$(summary <said)" "$(named)"
    equal "$(auto "${PAIR[@]}" -lavfi '[0]hwupload_cuda[a];[1]hwupload_cuda[b];[a][b]libvmaf_cuda' -f null - 2>&1 | summary)" "$(named)"
    # An encoder gets the first input, in software frames.
    equal "$(auto -v error "${PAIR[@]}" -lavfi libvmaf -f framecrc - | frames | cut -d, -f5-)" "$(stock -i distorted.nut -f framecrc - | frames | cut -d, -f5-)"
    auto -v error "${PAIR[@]}" -lavfi libvmaf -c:v ffv1 -f null -
    refused "Run 'cuvf get-model vmaf_4k_v0.6.1'" auto "${PAIR[@]}" -lavfi libvmaf=model=version=vmaf_4k_v0.6.1 -f null -
}

test_frames_from_nvdec_are_never_downloaded() {
    prepare
    local clip
    for clip in full-range hlg interlaced; do
        stock -i "$CLIPS/$clip.mp4" -an -frames:v 4 -s 192x160 -c:v "$([ $clip = hlg ] && echo libx265 || echo libx264)" a.mkv 2>/dev/null
        stock -i a.mkv -c:v "$([ $clip = hlg ] && echo libx265 || echo libx264)" -crf 40 b.mkv 2>/dev/null
        local job=(-v repeat+verbose -i b.mkv -i a.mkv -lavfi libvmaf -f null -)
        if [ -n "$CUVF_EMULATE" ]; then
            CUVF_NVDEC=1 preloading false_nvdec "${job[@]}" 2>said
        else
            CUVF_NVDEC=1 ours "${job[@]}" 2>said
        fi
        equal "$(grep -c 'is decoded on the GPU' said)" 2
        lacks "$(cat said)" hwdownload
        contains "$(grep 'Video: wrapped_avframe' said)" cuda
        equal "$(summary <said)" "$(auto "${job[@]}" 2>&1 | summary)"
    done
}

test_mixed_inputs_score_as_in_libvmaf() {
    need_libvmaf
    encoded_pair 96x64 yuv420p10le 2
    stock -i reference.nut -pix_fmt yuv420p -c:v rawvideo eight.nut
    stock -i distorted.nut -pix_fmt yuv444p -c:v rawvideo wide.nut
    local pair options="model=path=$CUVF_SOURCE/tests/vmaf/like_v0.json:feature=name=psnr:log_fmt=json"
    for pair in distorted:eight eight:reference wide:eight; do
        LIBVMAF_PLAIN_C=1 libvmaf run "${pair%:*}.nut" "${pair#*:}.nut" "$options:log_path=theirs.json"
        auto -v error -i "${pair%:*}.nut" -i "${pair#*:}.nut" -lavfi "libvmaf=$options:log_path=ours.json" -f null -
        libvmaf compare ours.json theirs.json 0.01
    done
}

test_the_graph_of_ab_av1() {
    prepare
    local prefix='format=yuv420p10le,scale=192:-1:flags=bicubic,setpts=PTS-STARTPTS,settb=AVTB'
    auto -r 25 -i distorted.nut -r 25 -i reference.nut -filter_complex "[0:v]${prefix}[dis];[1:v]${prefix}[ref];[dis][ref]libvmaf=shortest=true:ts_sync_mode=nearest:n_threads=16:n_subsample=2" \
        -an -sn -dn -f null - 2>said
    contains "$(cat said)" "Left on the CPU: nothing."
    local clip
    for clip in distorted reference; do
        stock -i $clip.nut -vf "${prefix%%,setpts*}" -c:v rawvideo large.nut && mv large.nut $clip.nut
    done
    within "$(summary <said)" "$(named n_subsample=2)" 0.5
}

test_the_graphs_of_av1an() {
    prepare
    install_model like_v0 models vmaf_v0.6.1neg
    local fit='scale=96x64:flags=bicubic:force_original_aspect_ratio=decrease,setpts=PTS-STARTPTS,setsar=1'
    local model="model='version=vmaf_v0.6.1neg\\:motion.motion_force_zero=true'" inputs=(-loglevel error -r 60 -i distorted.nut -r 60 -i -)
    stock -i reference.nut -strict -1 -f yuv4mpegpipe reference.y4m
    auto "${inputs[@]}" -filter_complex "[0:v]${fit}[distorted];[1:v]${fit}[ref];[distorted][ref]libvmaf=log_fmt='json':eof_action=endall:log_path=whole.json:$model:n_threads=8" \
        -f null - <reference.y4m
    named "$model:log_fmt=json:log_path=named.json" >/dev/null
    equal "$(grep '"vmaf": [0-9]' whole.json)" "$(grep '"vmaf": [0-9]' named.json)"

    local plane graph='[1:v]format=yuv420p[ref];[0:v]format=yuv420p[dis];[dis]extractplanes=y+u+v[dis_y][dis_u][dis_v];[ref]extractplanes=y+u+v[ref_y][ref_u][ref_v]' maps=()
    for plane in y u v; do
        graph+=";[dis_$plane][ref_$plane]libvmaf=log_path=$plane.json:log_fmt=json:n_threads=8:n_subsample=1:model='version=vmaf_v0.6.1':eof_action=endall[$plane]"
        maps+=(-map "[$plane]")
    done
    auto "${inputs[@]}" -filter_complex "$graph" "${maps[@]}" -f null - <reference.y4m
    equal "$(cat y.json u.json v.json | grep -c '"vmaf": [0-9]')" 12
}

test_ffmpeg_quality_metrics_runs_unchanged() {
    need_libvmaf
    local program=${CUVF_TEST_LIBVMAF%/*}/ffmpeg-quality-metrics
    [ -x "$program" ] || skip "needs ffmpeg-quality-metrics beside CUVF_TEST_LIBVMAF"
    encoded_pair 128x96 yuv420p 3
    "$CUVF_BUILD/cuvf" make-shims ${CUVF_EMULATE:+"$CUVF_EMULATE"} --auto shims >/dev/null
    PATH=$PWD/shims/bin:$PATH "$program" distorted.nut reference.nut -m vmaf psnr --vmaf-features psnr >report.json
    LIBVMAF_PLAIN_C=1 libvmaf run distorted.nut reference.nut log_fmt=csv:log_path=theirs.csv
    within "$("$CUVF_TEST_LIBVMAF" -c 'import json; print(json.load(open("report.json"))["global"]["vmaf"]["vmaf"]["average"])')" \
        "$(awk -F, 'NR > 1 { sum += $(NF - 1) } END { print sum / (NR - 1) }' theirs.csv)" 0.05
}

# The ffmpeg command, on the libraries of PyAV's wheel.
use_ffmpeg_with_libvmaf() {
    [ "$(avfilter_major)" = 11 ] || skip "PyAV's libvmaf is for FFmpeg 8"
    mkdir -p host/{bin,lib}
    cp "$(command -v ffmpeg)" host/bin
    local library
    for library in "${CUVF_TEST_LIBVMAF%/bin/*}"/lib/*/site-packages/av.libs/*; do
        ln -s "$library" host/lib
        [[ ${library##*/} != lib@(av|sw)* ]] || ln -s "$library" "host/lib/$(sed -E 's/-[0-9a-f]+(\.so\.[0-9]+).*/\1/' <<<"${library##*/}")"
    done
    export PATH=$PWD/host/bin:$PATH LD_LIBRARY_PATH=$PWD/host/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

test_ffmpegs_own_filter_stays_where_ours_cannot_start() {
    need_libvmaf
    prepare
    use_ffmpeg_with_libvmaf
    local own
    own=$(stock -v info "${PAIR[@]}" -lavfi libvmaf -f null - 2>&1 | summary)
    equal "$(auto -filters 2>&1 | grep -c ' libvmaf ')" 1
    auto "${PAIR[@]}" -lavfi libvmaf -f null - 2>said
    contains "$(cat said)" "supplied on the GPU: libvmaf."
    equal "$(summary <said)" "$(named)"
    equal "$(CUVF_AUTO_SKIP=libvmaf auto "${PAIR[@]}" -lavfi libvmaf -f null - 2>&1 | summary)" "$own"
    equal "$(auto "${PAIR[@]}" -lavfi libvmaf=feature=name=float_ssim -f null - 2>&1 | summary)" "$own"
    rm models/*
    auto "${PAIR[@]}" -lavfi libvmaf -f null - 2>said
    contains "$(cat said)" "FFmpeg's own libvmaf stays: The model vmaf_v0.6.1 is not installed. Run 'cuvf get-model vmaf_v0.6.1'"
    equal "$(summary <said)" "$own"
}
