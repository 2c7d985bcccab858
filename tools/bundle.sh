#!/usr/bin/env bash
# Behind "./dev bundle": packs the program and every library but glibc's as dist/dapple.tar.xz.
# xz streams can be joined end to end, so the libraries are compressed once and kept in build/bundle.
set -euo pipefail
program=build/bin/dapple
viewer=build/bin/dapple-viewer
sdl3=$PWD/.conda/lib/libSDL3.so.0 # SDL2 loads it at run time
lavapipe=$PWD/.conda/lib/libvulkan_lvp.so
cache=build/bundle
mkdir -p "$cache" dist
stage=$(mktemp -d "$cache/stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT

# glibc belongs to the machine: the GPU's driver is built against it.
libraries_of() {
    ldd "$1" | sed -n 's/.* => \(.*\) (0x.*/\1/p' | grep -vE '/lib(c|m|dl|rt|pthread|resolv|util)\.so' |
        while IFS= read -r library; do echo "$PWD/.conda/lib/${library##*/}"; done | sort
}

archive() {
    tar --create --blocking-factor=1 --owner=0 --group=0 --numeric-owner --sort=name "$@"
}

# Prints these libraries as the start of a compressed archive.
packed_libraries() {
    local key part
    key=$(stat --dereference --format='%n %s %Y' "$0" "$@" | sha256sum)
    part=$cache/${key:0:16}.xz
    if [[ ! -f $part ]]; then
        echo "Compressing $# libraries, once" >&2
        rm -rf "${stage:?}/lib"
        mkdir "$stage/lib"
        cp --dereference "$@" "$stage/lib"
        strip --strip-unneeded "$stage"/lib/*
        # Without the two empty blocks that end an archive, the next part continues it.
        archive -C "$stage" lib | head --bytes=-1024 | xz --threads=0 --x86 --lzma2=preset=6 >"$stage/part"
        mv "$stage/part" "$part"
    fi
    cat "$part"
}

strip() {
    x86_64-conda-linux-gnu-strip "$@"
}

add_program() {
    strip -o "$stage/bin/${1##*/}" "$1"
    # shellcheck disable=SC2016  # The dynamic linker expands $ORIGIN.
    patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$stage/bin/${1##*/}"
}

# Prints, as one part, those of the libraries on standard input that no earlier part has.
add_libraries() {
    local libraries
    mapfile -t libraries < <(sort --unique | comm -13 <(sort "$stage/packed") -)
    printf '%s\n' "${libraries[@]}" >>"$stage/packed"
    packed_libraries "${libraries[@]}"
}

mkdir "$stage/bin"
touch "$stage/packed"
{
    add_program "$program"
    libraries_of "$program" | add_libraries
    if [[ $* == *--lavapipe* ]]; then
        { echo "$lavapipe" && libraries_of "$lavapipe"; } | add_libraries
    fi
    if [[ $* == *--viewer* ]]; then
        add_program "$viewer"
        { libraries_of "$viewer" && echo "$sdl3" && libraries_of "$sdl3"; } | add_libraries
    fi
    if [[ $* == *--denoise* ]]; then
        for library in "$PWD"/.conda/lib/libOpenImageDenoise{.so.2,_device_cpu.so.*}; do
            echo "$library" && libraries_of "$library"
        done | add_libraries
    fi
    own=(bin)
    if [[ $* == *--library* ]]; then
        rm -rf "${stage:?}/lib"
        cmake --install build --component library --strip --prefix "$stage" >/dev/null
        # shellcheck disable=SC2016
        patchelf --force-rpath --set-rpath '$ORIGIN' "$stage"/lib/libdapple.so
        own+=(include lib)
    fi
    archive --exclude=__pycache__ LICENSE examples -C "$stage" "${own[@]}" | xz -2
} >"$stage/dapple.tar.xz"
mv "$stage/dapple.tar.xz" dist/dapple.tar.xz
echo "Wrote dist/dapple.tar.xz, $(numfmt --to=si --suffix=B "$(stat --format=%s dist/dapple.tar.xz)")" >&2
