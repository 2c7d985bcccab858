find_package(simdjson REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(assimp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(libjpeg-turbo REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)
find_library(WEBP_LIBRARY webpdecoder REQUIRED)

dapple_module(io PUBLIC dapple_scene dapple_world dapple_physics
    PRIVATE simdjson::simdjson tomlplusplus::tomlplusplus meshoptimizer::meshoptimizer ${DRACO_LIBRARY} assimp::assimp ZLIB::ZLIB zstd::libzstd
            nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG libjpeg-turbo::turbojpeg ${WEBP_LIBRARY})
target_compile_definitions(test_io PRIVATE DAPPLE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/io/data")

# These files are short beside the headers that they share, so compiling a folder as one takes half the time.
set_target_properties(dapple_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder IN ITEMS assimp data gltf image)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
