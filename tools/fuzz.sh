#!/usr/bin/env bash
# Fuzzes one reader under AddressSanitizer and UndefinedBehaviorSanitizer, after ./dev setup.
#   tools/fuzz.sh gltf|scene_file|hdr|image [SECONDS [MORE_SEEDS_FOLDER...]]
# FUZZ_CLANG is a prefix that holds Clang with libFuzzer, such as the one made by
#   micromamba create --prefix PREFIX --channel conda-forge clangxx=22 compiler-rt=22
# The corpus and any finding stay in build/fuzz.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
: "${FUZZ_CLANG:?must name a prefix that holds bin/clang++}"
reader=${1:-}
seconds=${2:-600}

case $reader in
gltf) seeds=(tests/io/data/*.{gltf,glb}) ;;
scene_file) seeds=(examples/*.toml tests/io/data/*.toml) ;;
hdr) seeds=(tests/io/data/*.hdr) ;;
image) seeds=(tests/io/data/*.{png,jpg,webp,tga,bmp,dds}) ;;
*)
    echo "usage: tools/fuzz.sh gltf|scene_file|hdr|image [SECONDS [MORE_SEEDS_FOLDER...]]" >&2
    exit 2
    ;;
esac

export PATH=$PWD/.conda/bin:$PATH
[[ -f build/fuzz/build.ninja ]] || cmake --preset fuzz --log-level=WARNING
cmake --build build/fuzz --target "fuzz_$reader"
corpus=build/fuzz/corpus/$reader
mkdir -p "$corpus"
cp "${seeds[@]}" "$corpus"
exec "build/fuzz/bin/fuzz_$reader" -max_total_time="$seconds" -max_len=32768 -timeout=30 -print_final_stats=1 \
    -artifact_prefix=build/fuzz/ "$corpus" "${@:3}"
