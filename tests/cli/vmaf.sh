# libvmaf_cuvf through the ffmpeg command, against libvmaf.
# shellcheck shell=bash source=tests/support/vmaf.sh
. "$CUVF_SOURCE/tests/support/vmaf.sh"
export LIBVMAF_PLAIN_C=1

test_psnr_is_libvmafs() {
    need_libvmaf
    encoded_pair 99x67 yuv420p 3
    UPLOAD=nv12 beside_libvmaf "model='':feature='name=psnr:enable_mse=true:enable_apsnr=true'" 0.000002
    encoded_pair 98x66 yuv420p10le 3
    UPLOAD=p010 beside_libvmaf "model='':n_subsample=2:feature='name=psnr:reduced_hbd_peak=true'" 0.000002
    encoded_pair 64x48 yuv444p12le 2
    cp reference.nut distorted.nut
    beside_libvmaf "model='':feature='name=psnr:enable_chroma=false:min_sse=0.5'" 0
}

MODELS=$CUVF_SOURCE/tests/vmaf
BY_PSNR=model=path=$MODELS/by_psnr.json

scoring() { ours -i distorted.nut -i reference.nut -lavfi "libvmaf_cuvf=$1" "${@:2}" -f null -; }
score_of() { scoring "$1" -v info 2>&1 | summary; }

test_every_log_is_libvmafs_to_the_letter() {
    need_libvmaf
    encoded_pair 96x64 yuv420p 5
    local format options="model='path=$MODELS/by_psnr.json\\:name=plain|path=$MODELS/by_psnr.json\\:enable_transform=true\\:disable_clip=true':n_subsample=2"
    for format in json xml csv sub; do
        libvmaf run distorted.nut reference.nut "${options//\\/}:log_fmt=$format:log_path=theirs.log"
        scoring "$options:log_fmt=$format:log_path=ours.log"
        equal "$(grep -vE 'version|fps' ours.log)" "$(grep -vE 'version|fps' theirs.log)"
    done
}

test_made_up_models_score_as_in_libvmaf() {
    need_libvmaf
    encoded_pair 483x361 yuv420p 2 16
    UPLOAD=nv12 beside_libvmaf "model='path=$MODELS/like_v0.json:name=old:motion.motion_force_zero=true|path=$MODELS/like_v1.json:cambi.enc_width=240:cambi.enc_height=216:cambi.enc_bitdepth=8'" 0.01
    lacks "$(grep speed_chroma_uv ours.json)" ": 0.000000"
    # Where chroma is untouched, a version 1 model guesses that input.
    stock -i reference.nut -frames:v 1 -vf gblur=1:planes=1 -c:v rawvideo distorted.nut
    beside_libvmaf "shortest=1:model=path=$MODELS/like_v1.json" 0.01
    contains "$(grep speed_chroma_uv ours.json)" ": 0.000000"
}

test_real_models_score_as_in_libvmaf() {
    need_libvmaf
    encoded_pair 320x240 yuv420p10le 2
    local model models='model=version=vmaf_v0.6.1:name=phone:enable_transform=true'
    for model in vmaf_v0.6.1 vmaf_v0.6.1neg vmaf_4k_v0.6.1 vmaf_v1.0.16_3d0h; do
        [ -n "$(IFS=: && for folder in ${CUVF_MODEL_PATH:-}; do ls "$folder/$model.json" 2>/dev/null || true; done)" ] ||
            skip "needs $model in CUVF_MODEL_PATH"
        models+="|version=$model:name=$model"
    done
    UPLOAD=p010 beside_libvmaf "${models/=/=\'}'" 0.05
}

test_two_runs_are_identical() {
    need_vmaf
    encoded_pair 96x64 yuv420p 4
    scoring "model=path=$MODELS/like_v0.json:log_fmt=csv:log_path=first.csv:async_depth=1"
    scoring "model=path=$MODELS/like_v0.json:log_fmt=csv:log_path=second.csv"
    equal "$(wc -l <first.csv)" 5
    cmp first.csv second.csv
}

test_frames_in_flight_past_the_outputs_end_do_not_count() {
    need_vmaf
    (($(avfilter_major) >= 10)) || skip "an older ffmpeg flushes a closed graph"
    encoded_pair 32x32 yuv420p 8
    scoring "$BY_PSNR:log_fmt=csv:log_path=at_once.csv:async_depth=1" -t 0.1
    scoring "$BY_PSNR:log_fmt=csv:log_path=usual.csv" -t 0.1
    equal "$(cat usual.csv)" "$(cat at_once.csv)"
    at_least 6 "$(wc -l <usual.csv)"
}

test_versions_are_found_in_order() {
    need_vmaf
    encoded_pair 32x32 yuv420p 1
    hide_real_models
    refused "Run 'cuvf get-model vmaf_v0.6.1'" scoring n_threads=4
    local place ceiling=0
    for place in system/model system/cuvf/models home/.local/share/cuvf/models user/cuvf/models models; do
        install_model by_psnr $place mine
        sed -i "s/\[0, 90\]/[0, $((++ceiling))]/" $place/mine.json
        [[ $place = home/* ]] && XDG_DATA_HOME= || XDG_DATA_HOME=$PWD/user
        equal "$(HOME=$PWD/home CUVF_MODEL_PATH=:absent:models score_of model=version=mine)" $ceiling.000000
    done
}

test_a_model_reads_alike_however_it_was_saved() {
    need_vmaf
    encoded_pair 32x32 yuv420p 1
    { printf '\xef\xbb\xbf' && sed 's/\\n/\\r\\n/g; s/$/\r/' "$MODELS/by_psnr.json"; } >windows.json
    iconv -f UTF-8 -t UTF-16 "$MODELS/by_psnr.json" >wide.json
    equal "$(score_of model=path=windows.json)" "$(score_of "$BY_PSNR")"
    equal "$(score_of model=path=wide.json)" "$(score_of "$BY_PSNR")"
}

test_bad_input_costs_no_log() {
    need_vmaf
    encoded_pair 32x32 yuv420p 1
    echo earlier >kept.xml
    refused "are 32x32 and 16x16: add scale_cuvf=16:16 to the first" ours -i distorted.nut -i reference.nut -lavfi "[1]scale=16:16[b];[0][b]libvmaf_cuvf=$BY_PSNR:log_path=kept.xml" -f null -
    refused "Cannot write the log 'absent/log.xml'" scoring "$BY_PSNR:log_path=absent/log.xml"
    refused "Cannot write the log '/dev/full': No space left on device." scoring "$BY_PSNR:log_path=/dev/full" -frames:v 1
    stock -i reference.nut -s 8x8 -c:v rawvideo tiny.nut
    local log
    for log in kept.xml new.xml; do
        refused "8x8" ours -i tiny.nut -i tiny.nut -lavfi "libvmaf_cuvf=model=path=$MODELS/like_v0.json:log_path=$log" -f null -
    done
    equal "$(cat ./*.xml; ls ./*.xml)" $'earlier\n./kept.xml'
    scoring "$BY_PSNR:log_path=kept.xml"
    contains "$(head -n 1 kept.xml)" "<VMAF "
}

test_an_interrupted_job_writes_its_log() {
    need_vmaf
    local job frames
    # shellcheck disable=SC2086 # it may be empty
    "$LAUNCHER" $CUVF_EMULATE ffmpeg -nostdin -progress progress -stats_period 0.05 -re -f lavfi -i testsrc2=64x48:r=100:d=60 \
        -lavfi "split,libvmaf_cuvf=$BY_PSNR:log_fmt=csv:log_path=log.csv" -f null - 2>said &
    job=$!
    until grep -qs '^frame=[1-9]' progress; do kill -0 $job && sleep 0.05; done
    [ ! -e log.csv ] || { kill $job && fail "a job that is killed would leave an empty log"; }
    kill $job
    wait $job || true
    frames=$(sed -n 's/^frame=//p' progress | tail -n 1)
    equal "$(summary <said)" 90.000000
    at_least "$(grep -c ',90.000000,$' log.csv)" "$frames"
}

test_mistakes_get_advice() {
    need_vmaf
    encoded_pair 32x32 yuv420p 1
    hide_real_models
    refused "There is no model vmaf_v0.6.2. 'cuvf get-model' lists" scoring model=version=vmaf_v0.6.2
    refused "Use version=vmaf_v0.6.1, or" scoring model=version=vmaf_v0.6.1.json
    refused "such as vmaf_float_v0.6.1, are not supported" scoring model=version=vmaf_float_v0.6.1
    refused "such as vmaf_b_v0.6.3, are not supported" scoring model=version=vmaf_b_v0.6.3
    refused "pool must be mean, harmonic_mean or min, not 'median'." scoring "$BY_PSNR:pool=median"
    refused "log_fmt must be xml, json, csv or sub, not 'yaml'." scoring "$BY_PSNR:log_fmt=yaml"
    scoring "$BY_PSNR|path=$MODELS/by_psnr.json:log_fmt=JSON:log_path=-" -v warning 2>said
    equal "$(grep -c 'give each its own name=' said)" 1
    contains "$(cat said)" "use /dev/stdout"
    equal "$(head -c 1 ./-)" "{"
}

test_a_job_without_scores_warns_and_leaves_no_earlier_ones() {
    need_vmaf
    stock -f lavfi -i testsrc2=32x32:d=0.4 -c:v mpeg4 a.mp4
    local filter limit
    for filter in "libvmaf_cuvf=$BY_PSNR:log_path" xpsnr_cuvf=f; do
        for limit in 2 20; do
            echo earlier >log
            ours -v warning -i a.mp4 -ss 5 -i a.mp4 -lavfi "$filter=log" -frames:v $limit -f null - 2>said
            equal "$(grep -c 'No frames were scored' said) $(wc -c <log)" "1 0"
        done
    done
}

test_a_rebuilt_graph_warns_that_it_replaces_the_log() {
    need_vmaf
    local size filter
    for size in 64x48 32x32; do stock -f lavfi -i testsrc2=$size:d=0.2 -c:v libx264 -bf 0 -f h264 -; done >changing.h264
    local job=(-i changing.h264 -f null - -v warning -lavfi)
    for filter in "libvmaf_cuvf=$BY_PSNR:log_fmt=csv:log_path" xpsnr_cuvf=f; do
        contains "$(ours "${job[@]}" "scale=32:32,split,$filter=log" 2>&1)" "Replacing this job's earlier scores in 'log'"
        lacks "$(ours -reinit_filter 0 "${job[@]}" "scale=32:32,split,$filter=log" 2>&1)" Replacing
        equal "$(grep -cE '^([0-9]|n:)' log)" 10
    done
    # Each graph's log has the frames that were in flight.
    equal "$(ours "${job[@]}" "split,libvmaf_cuvf=$BY_PSNR:log_fmt=csv:log_path=/dev/stdout" | grep -c '^[0-9]')" 10
}
