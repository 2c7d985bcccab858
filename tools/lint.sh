#!/usr/bin/env bash
# The linters behind "./dev lint" and "./dev format", which put them on the PATH and start this in the project's root.
#   lint.sh check [FILE...]    Runs all of them, even after one has failed
#   lint.sh format [FILE...]
set -uo pipefail
mode=$1
shift
chosen=("$@")

clang_formatted='\.(cpp|h|glsl|comp|rgen|rahit|rchit|rmiss)$'
python='\.py$'
shell='\.sh$|^dev$|^dapple$|^\.ci/run$'
status=0

# Tracked files, and new ones that are not ignored.
files() {
    local file
    git ls-files -z --cached --others --exclude-standard -- "${chosen[@]}" | while IFS= read -rd '' file; do
        [[ ! -f $file ]] || printf '%s\0' "$file"
    done
}

# each PATTERN XARGS_ARGUMENT...
each() {
    local pattern=$1
    shift
    xargs -0 --no-run-if-empty "$@" < <(files | grep -zP "$pattern") || status=1
}

if [[ $mode == format ]]; then
    each "$clang_formatted" clang-format -i
    each "$python" ruff format --quiet
else
    each "$clang_formatted" clang-format --dry-run --Werror
    each "$python" ruff format --quiet --check
    each "$python" ruff check --quiet
    # The package is checked where it is built, beside the stubs of its compiled part.
    MYPYPATH=build/python each "^(?!tests/|python/).*$python" mypy --no-error-summary
    if files | grep -zP "^python/.*$python" >/dev/null; then
        MYPYPATH=build/python mypy --no-error-summary --package dapple || status=1
    fi
    each "$shell" shellcheck
    each '\.cpp$' -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" clang-tidy -p build --quiet \
        --extra-arg=-resource-dir="$(echo "$PWD"/build/lint/lib/clang/*)" --extra-arg=-isystem"$PWD/.conda/include" \
        --extra-arg=-I"$PWD/apps" --extra-arg=-I"$PWD/apps/viewer" --extra-arg=-isystem"$PWD/build/apps/viewer" \
        --extra-arg=-isystem"$PWD/.conda/include/SDL2" \
        --extra-arg=-isystem"$PWD/build/src/render/render_shaders"  # Files of a unity build have no command of their own
fi
exit $status
