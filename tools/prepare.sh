# What the scripts that build cuvf share: installing what is missing, and building.
# CUVF_SOURCE is the source tree. They run with pipefail.
# shellcheck shell=bash

has_command() { command -v "$1" >/dev/null; }
has_library() { has_command pkg-config && pkg-config --exists "$1"; }

# missing_packages [--no-text]: prints the Debian and Ubuntu names.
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
    [ "${1:-}" != --no-text ] || return 0
    has_library libass || echo libass-dev
    has_library fontconfig || echo libfontconfig-dev
    has_library freetype2 || echo libfreetype-dev
    has_library harfbuzz || echo libharfbuzz-dev
    has_library fribidi || echo libfribidi-dev
    has_library jansson || echo libjansson-dev
    has_library libprotobuf-c || echo libprotobuf-c-dev
    has_command protoc-gen-c || echo protobuf-c-compiler
    has_command protoc || echo protobuf-compiler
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

# Says every few seconds how far ninja is, and keeps its other lines for a failure.
show_progress() {
    local line shown=$SECONDS
    while IFS= read -r line; do
        if [[ ! $line =~ ^\[([0-9]+)/([0-9]+)\] ]]; then
            printf '%s\n' "$line" >>"$1"
        elif ((SECONDS >= shown + 4)); then
            shown=$SECONDS
            echo "  $((100 * BASH_REMATCH[1] / BASH_REMATCH[2]))% (${BASH_REMATCH[1]} of ${BASH_REMATCH[2]} steps)"
        fi
    done
}

# logged COMMAND...: shows its progress, and its other output only if it fails.
logged() {
    local log status=0
    log=$(mktemp)
    "$@" 2>&1 | show_progress "$log" || status=$?
    ((status == 0)) || cat "$log" >&2
    rm -f "$log"
    return $status
}

# set_up_build DIR [MESON_OPTION...]: a folder that is set up keeps its options.
set_up_build() {
    echo "Building in $1"
    [ -f "$1/build.ninja" ] || logged meson setup "$1" "$CUVF_SOURCE" "${@:2}"
}

build_project() { set_up_build "$@" && logged ninja -C "$1"; }

# shellcheck disable=SC2120 # the demo passes --no-text
install_missing() {
    # shellcheck disable=SC2046 # a list of names
    install_packages $(prefer_chosen_ffmpeg && missing_packages "$@")
}

prepare_build() { install_missing && build_project "$@"; }

has_gpu() { "$1/cuvf" info | grep '^device 0:' >/dev/null; }

# conda_ffmpeg VERSION: prints the prefix of conda-forge's build, which is fetched the first time.
conda_ffmpeg() {
    local folder=${CUVF_FFMPEGS:-${XDG_CACHE_HOME:-$HOME/.cache}/cuvf/ffmpeg}/$1
    [ -x "$folder/bin/ffmpeg" ] ||
        micromamba create -q -y -p "$folder" -c conda-forge "ffmpeg=$1.*=gpl*" ffnvcodec-headers >/dev/null || return
    echo "$folder"
}
