# docker build --file packaging/Dockerfile --tag dapple .
# docker run --rm --gpus all --volume "$PWD:/data" dapple dapple render scene.glb -o scene.png
FROM python:3.12-slim-bookworm AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheels /source

FROM python:3.12-slim-bookworm
# NVIDIA's runtime mounts its driver, but not the libraries that the driver loads. The wheel has Vulkan's own loader.
RUN apt-get update && apt-get install --yes --no-install-recommends ffmpeg libegl1 libglvnd0 libx11-6 libxext6 \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/wheels,target=/wheels pip install --no-cache-dir "$(echo /wheels/dapple-*.whl)[cluster]"

# Without `graphics`, the runtime leaves the Vulkan driver out. Some hosts mount its manifests where no loader looks.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics \
    XDG_DATA_DIRS=/usr/local/share:/usr/share:/usr/local/nvidia/share \
    __EGL_VENDOR_LIBRARY_DIRS=/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:/usr/local/nvidia/share/glvnd/egl_vendor.d \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64
WORKDIR /data
CMD ["dapple", "devices"]
