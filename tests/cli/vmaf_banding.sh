# The features that the version 1 models add: cambi and speed_chroma.
# shellcheck shell=bash source=tests/support/vmaf.sh
. "$CUVF_SOURCE/tests/support/vmaf.sh"

# Logs have six decimals. libvmaf finds SpEED's eigenvalues in single precision.
CAMBI_TOLERANCE=0.000003
SPEED_TOLERANCE=0.002

# banded_pair SIZE FORMAT [FRAMES]: rings of bands, some dithered, around patches of sunset and of brighter bands. Each
# picture is cut down from 16 bits, so all of its own are in use.
banded_pair() {
    local rings='hypot(X-W/3-9*N,Y-H/2)' name slope
    for name in distorted:23 reference:11; do
        slope=${name#*:}
        stock -i "$CLIPS/hdr10.mp4" -frames:v "${3:-1}" -vf "scale=$1,format=yuv444p16le,geq=cb=32768:cr=32768:lum='
            if(lt(X,W/5),lum(X,Y)/2,3000+mod($slope*$rings+13000*mod(floor(X/45)*floor(Y/37),4),62535))
            +90*gt(Y,H*0.8)*mod(X+Y,2)',scale=sws_dither=none,format=$2" -c:v rawvideo "${name%:*}.nut"
    done
}

# features NAME SETTINGS...: the options that ask for the feature once with each.
features() {
    local name=$1 list='' settings
    shift
    for settings; do list+="|name=$name${settings:+:$settings}"; done
    echo "model='':feature='${list#|}'"
}

first_score() { sed -n "s/^ *\"$1\": \([0-9.]*\).*/\1/p" "${2:-ours.json}" | head -n 1; }
near() { awk -v a="$1" -v b="$2" "BEGIN { exit !(a != \"\" && (a - b) ^ 2 <= $CAMBI_TOLERANCE ^ 2) }" || fail "'$1' is not $2"; }

# The graph's parser takes one level of quoting off.
scorer_with() { echo "libvmaf_cuvf=${1//\'/\\\'}:log_fmt=json:log_path=ours.json"; }

cambi_beside_libvmaf() { beside_libvmaf "$(features cambi "$@")" $CAMBI_TOLERANCE; }
speed_beside_libvmaf() { beside_libvmaf "$(features speed_chroma "$@")" $SPEED_TOLERANCE; }

# score_drawn SOURCE NAME SETTINGS...: scores a frame of a lavfi source against itself, into ours.json.
score_drawn() { ours -f lavfi -i "$1,trim=end_frame=1" -lavfi "split,$(scorer_with "$(features "${@:2}")")" -f null -; }

# Two bands, 3 levels apart, meet in the middle of 640x128. A window with a pixels of one and b of the other gives
# 3ab / (a + b), and a window_size of 127 is 17 pixels here.
two_bands_score() {
    local scale
    for scale in 0 1 2 3 4; do
        awk -v w=$((640 >> scale)) -v h=$((128 >> scale)) '
            function within(at, from, to) { from = at - 8 > from ? at - 8 : from; to = at + 9 < to ? at + 9 : to
                                            return to > from ? to - from : 0 }
            BEGIN { for (y = 0; y < h; y++) for (x = 0; x < w; x++) {
                a = within(x, 0, w / 2); b = within(x, w / 2, w)
                printf "%.9f\n", 3 * within(y, 0, h) * a * b / (a + b) } }' | sort -rn |
            awk -v share="$1" -v weight=$((16 >> scale)) '{ sums[NR] = sum += $1 }
                END { count = int(share * NR); printf "%.9f\n", weight * sums[count] / count / 17 ^ 2 }'
    done | awk '{ sum += $1 } END { printf "%.9f\n", sum }'
}

test_cambi_of_two_bands_is_what_arithmetic_gives() {
    need_vmaf
    score_drawn "color=s=640x128,format=yuv420p10le,geq=200+3*gte(X\,320):512:512:interpolation=nearest" \
        cambi window_size=127:topk=0.01 window_size=127:topk=0.3
    local share
    for share in 0.01 0.3; do
        near "$(first_score "cambi_topk_${share}_ws_127")" "$(two_bands_score $share)"
    done
}

test_cambi_is_libvmafs_in_every_format() {
    need_libvmaf
    local job size format upload
    for job in 483x271:yuv420p:nv12 496x130:yuv420p10le:p010 121x333:yuv444p12le: 241x97:yuv422p10le:; do
        IFS=: read -r size format upload <<<"$job"
        banded_pair "$size" "$format" 2
        UPLOAD=$upload cambi_beside_libvmaf full_ref=true window_size=127
        at_least "$(first_score cambi)" 1
    done
}

test_cambi_takes_libvmafs_settings() {
    need_libvmaf
    banded_pair 501x283 yuv420p10le
    cambi_beside_libvmaf enc_width=333:enc_height=187 enc_bitdepth=8 \
        enc_width=640:enc_height=200 enc_width=300 topk=0.02:cambi_topk=0.9 cambi_topk=0.0001 topk=1 cambi_max_val=0.25
    cambi_beside_libvmaf max_log_contrast=0 max_log_contrast=5:cambi_vis_lum_threshold=20 tvi_threshold=0.004 \
        tvi_threshold=0.3 eotf=pq cambi_eotf=pq:cambi_vis_lum_threshold=30 window_size=15 cambi_high_res_speedup=1080
}

test_cambi_judges_the_reference_at_its_own_size() {
    need_libvmaf
    banded_pair 501x283 yuv420p
    local options key
    options=$(features cambi full_ref=true:enc_width=333:enc_height=187:src_width=640:src_height=360)
    libvmaf run distorted.nut reference.nut "$options:log_fmt=json:log_path=theirs.json"
    ours -i distorted.nut -i reference.nut -lavfi "$(scorer_with "$options")" -f null -
    for key in 'cambi_ench.*' cambi_source cambi_full_reference; do
        near "$(first_score "$key")" "$(first_score "$key" theirs.json)"
    done
}

test_cambi_is_libvmafs_on_large_pictures() {
    need_libvmaf
    banded_pair 1923x1081 yuv420p
    UPLOAD=nv12 cambi_beside_libvmaf cambi_high_res_speedup=1080:cambi_vis_lum_threshold=0.06:cambi_max_val=17
    # The widest window.
    banded_pair 2480x560 yuv420p
    cambi_beside_libvmaf window_size=127
}

test_speed_chroma_is_libvmafs_in_every_format() {
    need_libvmaf
    local job size format upload
    for job in 963x543:yuv420p:nv12 962x540:yuv420p10le:p010 481x273:yuv444p12le: 961x270:yuv422p:; do
        IFS=: read -r size format upload <<<"$job"
        encoded_pair "$size" "$format" 2 20
        UPLOAD=$upload speed_beside_libvmaf '' speed_nn_floor=0.1:speed_sigma_nn=0.19:speed_weight_var_mode=5:speed_max_val=45
        at_least "$(first_score speed_chroma_uv)" 0.1
    done
}

test_speed_chroma_takes_libvmafs_settings() {
    need_libvmaf
    encoded_pair 641x483 yuv444p 1 20
    speed_beside_libvmaf speed_weight_var_mode={1,2,3,4,6} speed_kernelscale={0.5,3} speed_max_val=0.25
    speed_beside_libvmaf speed_prescale={0.6,1.3}:speed_prescale_method={nearest,bilinear,bicubic,lanczos4}
    encoded_pair 640x480 yuv444p10le 1 8 "$CLIPS/hdr10.mp4"
    speed_beside_libvmaf speed_nn_floor=1:speed_sigma_nn=2
}

test_speed_chroma_leaves_a_flat_channel_out() {
    need_libvmaf
    encoded_pair 480x320 yuv444p 1 20
    stock -i encoded.nut -vf format=yuv444p,lutyuv=u=90 -c:v rawvideo distorted.nut
    speed_beside_libvmaf ''
    equal "$(first_score speed_chroma_u) $(first_score speed_chroma_uv)" "0.000000 $(first_score speed_chroma_v)"
    at_least "$(first_score speed_chroma_v)" 0.1
}

test_equal_pictures_have_no_chroma_difference() {
    need_vmaf
    score_drawn testsrc2=s=640x480 speed_chroma speed_weight_var_mode=5
    equal "$(first_score speed_chroma_uv_wvm_5)" 0.000000
}

test_what_cannot_be_measured_is_refused() {
    need_vmaf
    refused "cambi needs a width or a height of at least 216, not 214x120." score_drawn color=s=214x120 cambi ''
    refused "at least 216, not 180x150." score_drawn color=s=320x240 cambi enc_width=180:enc_height=150
    refused "cambi's window is 69 pixels wide" score_drawn color=s=3200x64 cambi window_size=127
    refused "on one side only" score_drawn color=s=320x240 cambi src_width=400:src_height=200
    refused "cambi.heatmaps_path is not supported" score_drawn color=s=320x240 cambi heatmaps_path=maps
    refused "cambi.eotf must be bt1886 or pq, not 'hlg'." score_drawn color=s=320x240 cambi eotf=hlg
    refused "speed_chroma needs pictures of at least 160x160, not 320x158." score_drawn color=s=320x158 speed_chroma ''
    refused "at least 266x266, not 320x240." score_drawn color=s=320x240 speed_chroma speed_prescale=0.6
    refused "speed_prescale_method must be" score_drawn color=s=320x240 speed_chroma speed_prescale_method=area
    refused "speed_chroma needs colour" score_drawn color=s=320x240,format=gray speed_chroma ''
}
