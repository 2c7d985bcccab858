#!/usr/bin/env bash
# Installs the wheel and the C++ library outside the checkout, and uses them as a stranger would: with no display, none
# of the environment on the PATH, and the system's own compiler. "./dev check-packages" builds them first.
set -euo pipefail
root=$PWD
environment=$(readlink -f .conda)
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT

bare() {
    env -i PATH=/usr/bin:/bin HOME="$HOME" DAPPLE_CACHE="$place/cache" "$@"
}

cp -r examples "$place"
"$environment/bin/cmake" --install build --prefix "$place/first" >/dev/null
cd "$place"
mv first prefix

echo "The wheel" >&2
"$environment/bin/python" -m venv --system-site-packages --without-pip venv
venv/bin/python -m pip install --quiet --no-index --no-deps "$root"/dist/dapple-*.whl
bare venv/bin/dapple render examples/mirrors.toml -o command.png --size 96x54 --device cpu
bare venv/bin/dapple render examples/mirrors.toml -o denoised.png --size 96x54 --device cpu --mode reference --samples 4 --denoise
bare venv/bin/python examples/python/data_set.py views 2
# PyPI's NumPy loads the system's C++ runtime first, and PyTorch makes it global.
for scope in RTLD_LOCAL RTLD_GLOBAL; do
    bare venv/bin/python -c "import ctypes; ctypes.CDLL('$(bare c++ -print-file-name=libstdc++.so.6)', ctypes.$scope)
import dapple; dapple.Renderer(dapple.load('examples/mirrors.toml')).render(size=(96, 54)).save('python.png')"
done
bare venv/bin/dapple-cluster --help >/dev/null

echo "The C++ library" >&2
bare prefix/bin/dapple render examples/mirrors.toml -o installed.png --size 96x54 --device cpu
# The example with a device of its own needs Vulkan's headers and loader, which the system may lack.
mkdir vulkan
ln -s "$environment"/include/{vulkan,vk_video} vulkan
bare "$environment/bin/cmake" -S examples/cpp -B built -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$place/prefix" \
    -DCMAKE_CXX_COMPILER=/usr/bin/c++ -DCMAKE_MAKE_PROGRAM="$environment/bin/ninja" \
    -DVulkan_INCLUDE_DIR="$place/vulkan" -DVulkan_LIBRARY="$place/prefix/lib/dapple/libvulkan.so.1" >/dev/null
bare "$environment/bin/cmake" --build built >/dev/null
for header in prefix/include/dapple/*.h; do
    [[ $header == *_list.h ]] || echo "#include <dapple/${header##*/}>"
done | bare c++ -std=c++20 -Wall -Wextra -Werror -fsyntax-only -I prefix/include -I vulkan -x c++ -
bare built/first_picture examples/mirrors.toml first.png
bare built/from_arrays
bare VK_DRIVER_FILES="$(echo "$environment"/share/vulkan/icd.d/lvp_icd*.json)" built/own_device

for picture in command.png python.png denoised.png views/00001.png installed.png first.png view_2.png; do
    # A blank picture compresses to a few hundred bytes.
    (($(stat --format=%s "$picture") > 2000)) || {
        echo "error: $picture is blank" >&2
        exit 1
    }
done
echo "The packages work" >&2
