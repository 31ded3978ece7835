# libvmaf_cuvf through the ffmpeg command, against libvmaf.
# shellcheck shell=bash source=tests/support/vmaf.sh
. "$CUVF_SOURCE/tests/support/vmaf.sh"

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
