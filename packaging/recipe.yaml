# rattler-build build --recipe packaging/recipe.yaml --channel conda-forge
context:
  version: 0.1.0

package:
  name: dapple
  version: ${{ version }}

source:
  path: ..

build:
  skip: not linux or not x86_64
  script:
    - cmake -B conda-build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=$PREFIX -DCMAKE_INSTALL_PREFIX=$PREFIX
      -DPython_EXECUTABLE=$PYTHON -DDAPPLE_PYTHON_FOLDER=${SP_DIR#$PREFIX/}/dapple -DDAPPLE_BUNDLE_LIBRARIES=OFF
    - cmake --build conda-build --parallel $CPU_COUNT --target dapple dapple-viewer library python
    - cmake --install conda-build
    - cmake --install conda-build --component python
    - install conda-build/bin/dapple-viewer $PREFIX/bin
  python:
    entry_points:
      - dapple-cluster = dapple.cluster:main

requirements:
  build:
    - gxx_linux-64 15.*
    - sysroot_linux-64 2.34.*
    - cmake >=3.28
    - ninja
    - shaderc
    - xdotool
    - xorg-xvfb-server
  host:
    - assimp 6.*
    - bullet-cpp
    - cli11
    - draco
    - embree 4.*
    - fmt 12.*
    - font-ttf-ibm-plex-sans
    - glm
    - gtest
    - imgui 1.92.3.*
    - implot 0.17.*
    - libjpeg-turbo
    - libpng
    - libsndfile
    - libvulkan-headers
    - libvulkan-loader
    - libwebp
    - meshoptimizer
    - nanobind 2.*
    - nlohmann_json
    - openexr
    - openimagedenoise 2.*
    - python
    - sdl2
    - shaderc
    - simdjson
    - tbb-devel
    - tomlplusplus
    - vulkan-memory-allocator
    - xorg-xorgproto
    - xxhash
    - zlib
    - zstd
  run:
    - distributed
    - mesa-lavapipe >=26.2
    - numpy >=1.23
    - openimagedenoise 2.*
    - python
    - tqdm

tests:
  - script:
      - dapple render examples/mirrors.toml -o command.png --size 96x54
      - python -c "import dapple; dapple.Renderer(dapple.load('examples/mirrors.toml')).render(size=(96, 54)).save('python.png')"
    files:
      source:
        - examples/mirrors.toml

about:
  summary: A real-time hybrid ray-tracing renderer that runs headless, on any Vulkan GPU or on the CPU
  license: MIT
  license_file: LICENSE
