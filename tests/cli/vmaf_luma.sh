# VMAF's features vif, adm and motion, against libvmaf's C.
# shellcheck shell=bash source=tests/support/vmaf.sh
. "$CUVF_SOURCE/tests/support/vmaf.sh"
export LIBVMAF_PLAIN_C=1

# Logs have six decimals. The halves of a ratio are large sums, which libvmaf keeps in floats.
features_agree() {
    beside_libvmaf "model='':feature='$1'" integer_vif_{num,den}'*=0.05' integer_adm_{num,den}'*=0.0005' \
        '*motion*=0.000001' 0.00001
}
all_agree() { features_agree 'name=vif|name=adm|name=motion'; }

# drawn_pair SIZE FORMAT REFERENCE DISTORTED: three frames of each, from expressions for the luma.
drawn_pair() {
    stock -f lavfi -i "nullsrc=$1:d=0.12,format=$2,geq=lum='$3':cb=128" -c:v rawvideo reference.nut
    stock -f lavfi -i "nullsrc=$1:d=0.12,format=$2,geq=lum='$4':cb=128" -c:v rawvideo distorted.nut
}

test_each_depth_and_layout() {
    need_libvmaf
    encoded_pair 499x131 yuv420p 3
    UPLOAD=nv12 features_agree 'name=vif:debug=true|name=adm:debug=true|name=motion:debug=true'
    encoded_pair 254x122 yuv420p10le 3 31
    UPLOAD=p010 all_agree
    encoded_pair 121x243 yuv444p12le 2 2
    all_agree
    encoded_pair 240x64 yuv422p10le 2
    all_agree
}

test_the_settings_of_the_models() {
    need_libvmaf
    encoded_pair 160x120 yuv420p 2
    # Only an enhanced picture shows the limits on gain.
    stock -i encoded.nut -vf unsharp=5:5:1.5,lutyuv=y=1.2*val-20 -c:v rawvideo distorted.nut
    local version1=name=adm:adm_dlm_weight=0.7:adm_enhn_gain_limit=1:adm_noise_weight=0.02:adm_min_val=0.5:adm_csf_mode=2
    features_agree 'name=vif|name=adm|name=vif:vif_enhn_gain_limit=1|name=adm:adm_enhn_gain_limit=1'
    features_agree "$version1|$version1:adm_norm_view_dist=5|$version1:adm_norm_view_dist=1.5:adm_ref_display_height=2160"
}

test_the_other_settings() {
    need_libvmaf
    encoded_pair 80x60 yuv420p 1
    local mode viewing features=name=vif:vif_skip_scale0=true:vif_enhn_gain_limit=1.2:debug=true
    features+='|name=adm:adm_skip_scale0=true:adm_enhn_gain_limit=1.2:debug=true'
    features+='|name=adm:adm_skip_aim=true:adm_min_val=0.999:adm_csf_scale=2:adm_csf_diag_scale=3'
    features+='|name=adm:adm_norm_view_dist=4.5:adm_ref_display_height=1440:adm_noise_weight=0'
    for mode in 2 3; do
        for viewing in 3/1080 5/720 5/1080 3/2160 5/2160; do
            features+="|name=adm:adm_csf_mode=$mode:adm_norm_view_dist=${viewing%/*}:adm_ref_display_height=${viewing#*/}"
        done
    done
    features_agree "$features"
}

test_motion_over_time() {
    need_libvmaf
    local frames averaged=name=motion:motion_moving_average=true
    local features='name=motion|name=motion:motion_max_val=2.5|name=motion:motion_force_zero=true'
    features+="|$averaged:motion_blend_factor=0.5:motion_blend_offset=1:motion_fps_weight=2"
    features+="|name=motion:motion_five_frame_window=true|$averaged:motion_five_frame_window=true"
    for frames in 1 2 3 8; do
        encoded_pair 64x48 yuv420p "$frames"
        features_agree "$features"
    done
    beside_libvmaf "model='':n_subsample=3:feature='name=motion'" 0.000001
}

test_flat_identical_and_extreme_pictures() {
    need_libvmaf
    drawn_pair 70x50 yuv420p 235 '16+N'
    all_agree
    drawn_pair 70x50 yuv420p '255*mod(X+Y+N,2)' '255*mod(X+Y+N,2)'
    all_agree
    drawn_pair 70x50 yuv420p12le '4095*mod(floor(X/(N+1))+floor(Y/4),2)' '4095*gt(sin(X*X+7*Y*Y),0)'
    all_agree
    drawn_pair 70x50 yuv420p 128 '255*mod(floor((X+N)/2),2)'
    all_agree
}

test_the_smallest_sizes() {
    need_libvmaf
    local entry feature side size
    for entry in motion:3 vif:16 adm:33; do
        feature=${entry%:*} side=${entry#*:}
        drawn_pair "${side}x$side" yuv444p '128+90*sin(X*X/9+Y+N)' '128+70*sin(X*X/9+Y+N)+9*sin(X*Y)'
        features_agree "name=$feature"
        for size in "$((side - 1))x$side" "${side}x$((side - 1))"; do
            refused "$feature needs pictures of at least ${side}x$side, and these are $size" ours -f lavfi \
                -i "nullsrc=$size:d=0.04,format=yuv444p" -lavfi "split,libvmaf_cuvf=model='':feature='name=$feature'" -f null -
        done
    done
}

test_viewings_that_adm_does_not_cover() {
    need_libvmaf
    local entry
    for entry in 'adm_csf_mode=1/adm_csf_mode=1 is not supported' 'adm_norm_view_dist=2/must be at least 3240' \
        'adm_csf_mode=2\\:adm_norm_view_dist=4/must be 3240, 3600'; do
        refused "${entry#*/}" ours -f lavfi -i color=s=64x64:d=0.04 \
            -lavfi "split,libvmaf_cuvf=model='':feature=name=adm\\\\:${entry%/*}" -f null -
    done
}
