# What samples/demo and tests/run share: installing what is missing, and building. CUVF_SOURCE is the source tree.
# shellcheck shell=bash

has_command() { command -v "$1" >/dev/null; }
has_library() { has_command pkg-config && pkg-config --exists "$1"; }

# Prints the Debian and Ubuntu names.
missing_packages() {
    has_command cc && has_command c++ || echo build-essential
    has_command meson || echo meson
    has_command ninja || echo ninja-build
    has_command pkg-config || echo pkg-config
    has_command clang || has_command nvcc || [ -x /usr/local/cuda/bin/nvcc ] || echo clang
    has_command ffmpeg && has_command ffprobe || echo ffmpeg
    has_library libavfilter || echo libavfilter-dev
    has_library libavformat || echo libavformat-dev
    has_library ffnvcodec || echo libffmpeg-nvenc-dev
    has_library libass || echo libass-dev
    has_library fontconfig || echo libfontconfig-dev
    has_library freetype2 || echo libfreetype-dev
    has_library harfbuzz || echo libharfbuzz-dev
    has_library fribidi || echo libfribidi-dev
}

install_packages() {
    (($#)) || return 0
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    if ! has_command apt-get || { ((EUID)) && ! has_command sudo; }; then
        echo "Install these first (the names are Debian's; libffmpeg-nvenc-dev is nv-codec-headers): $*" >&2
        return 1
    fi
    echo "Installing from your distribution: $*"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# PKG_CONFIG_PATH chooses the FFmpeg to build for, so its programs come first too.
prefer_chosen_ffmpeg() {
    [ -n "${PKG_CONFIG_PATH:-}" ] && has_library libavfilter || return 0
    local programs
    programs=$(pkg-config --variable=prefix libavfilter)/bin
    if [ -x "$programs/ffmpeg" ]; then PATH=$programs:$PATH; fi
}

# prepare_build DIR [MESON_OPTION...]
prepare_build() {
    local build=$1 output
    shift
    # shellcheck disable=SC2046 # a list of names
    install_packages $(prefer_chosen_ffmpeg && missing_packages)
    echo "Building in $build"
    if ! output=$({ [ -f "$build/build.ninja" ] || meson setup "$build" "$CUVF_SOURCE" "$@"; } 2>&1 && meson compile -C "$build" 2>&1); then
        grep -v '^\[[0-9]*/[0-9]*\]' <<<"$output" >&2
        return 1
    fi
}

has_gpu() { "$1/cuvf" info | grep '^device 0:' >/dev/null; }
