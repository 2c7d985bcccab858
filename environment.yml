# Everything that Dapple is built, run and checked with. ./dev installs it into .conda/.
# ./dev reads each "name=version" line itself, so keep to that form.
name: dapple
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - gxx=15.3.0
  - cxx-compiler=2.0.0
  - sysroot_linux-64=2.34
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - shaderc=2026.3
  - patchelf=0.19.2
  # Vulkan, and its CPU device
  - libvulkan-loader=1.4.341.0
  - libvulkan-headers=1.4.341.0
  - vulkan-memory-allocator=3.3.0
  - vulkan-validation-layers=1.4.341.0
  - mesa-lavapipe=26.2.3
  # Tracing and tasks
  - embree=4.4.1
  - tbb-devel=2023.1.0
  # Models, scene files and images
  - assimp=6.0.5
  - draco=1.5.7
  - meshoptimizer=1.0.1
  - simdjson=4.6.11
  - tomlplusplus=3.3.0
  - openexr=3.4.15
  - libpng=1.6.59
  - libjpeg-turbo=3.2.0
  - libwebp=1.6.0
  - zlib=1.3.2
  - zstd=1.5.7
  # Physics and sound files
  - bullet-cpp=3.25
  - libsndfile=1.2.2
  # Loaded only by --denoise
  - openimagedenoise=2.5.1
  # The Python package, its wheel, and clusters
  - python=3.11.17
  - nanobind=2.12.0
  - numpy=2.4.6
  - scikit-build-core=1.1.1
  - distributed=2026.8.0
  - tqdm=4.70.1
  # The viewer. This ImPlot is built against this Dear ImGui
  - sdl2=2.32.56
  - sdl3=3.4.12
  - xorg-xorgproto=2025.1
  - imgui=1.92.3
  - implot=0.17
  - font-ttf-ibm-plex-sans=1.1.0
  # The rest
  - cli11=2.7.2
  - fmt=12.2.0
  - glm=1.0.3
  - nlohmann_json=3.12.0
  - xxhash=0.8.3
  # Tests and lint
  - gtest=1.18.0
  - xorg-xvfb-server=21.1.24
  - xdotool=4.20260303.1
  - clang-tools=22.1.0
  - pytest=9.1.1
  - ruff=0.16.9
  - mypy=2.3.0
  - shellcheck=0.11.0
