# Each gives one clear line and a failing exit status, and leaks nothing.
# shellcheck shell=bash

job() { ours -f lavfi -i "testsrc2=${2:-64x48}:d=0.1" -vf "$1" -f null -; }

test_no_driver() {
    unwrapped
    # A library of that name with none of the driver's functions hides a real one.
    cp "$CUVF_BUILD/tests/false_ffmpeg.so" libcuda.so.1
    CUVF_EMULATE='' LD_LIBRARY_PATH=$PWD:${LD_LIBRARY_PATH:-} refused "No usable NVIDIA driver" job tonemap_cuvf
}

test_no_device() {
    unwrapped
    CUDA_VISIBLE_DEVICES='' CUVF_EMULATOR=devices=0 refused CUDA_ERROR_NO_DEVICE job tonemap_cuvf
}

test_a_driver_too_old_for_the_ptx() {
    need_emulator
    CUVF_EMULATOR=driver=8000 refused "update the driver" job scale_cuvf=32:24
}

test_out_of_gpu_memory() {
    need_emulator
    CUVF_EMULATOR=memory=2 refused "Out of GPU memory" job scale_cuvf=4000:4000
}

test_an_unsupported_format() {
    refused "format pal8 is not supported" job scale_cuvf=format=pal8
    refused "hwdownload_cuvf=format=rgb24" job scale_cuvf=format=rgb24
}

test_sizes_out_of_range() {
    unwrapped
    refused "Bad size '0x0'" job scale_cuvf=0x0
    refused "from 1 to 16384" job scale_cuvf=iw/1000:10
    refused "from 1 to 16384" job scale_cuvf=16385:10
    refused "from 1 to 16384" job scale_cuvf 16386x16
}

test_a_bad_expression() {
    unwrapped
    refused "Bad expression w='iw/'" job scale_cuvf=iw/:10
}
