cmake_minimum_required(VERSION 3.28)
if(SKBUILD)
    include(cmake/wheel_environment.cmake)
endif()
project(dapple VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/modules.cmake)

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_package(GTest REQUIRED)
enable_testing()

# A folder uses only the folders before it.
foreach(folder IN ITEMS src/base src/scene src/world src/physics src/io src/gpu src/geometry src/trace src/shading src/render
                        src/audio apps/cli apps/viewer)
    add_subdirectory(${folder})
endforeach()
include(cmake/library.cmake)
add_subdirectory(python)
add_subdirectory(examples/cpp EXCLUDE_FROM_ALL)
add_subdirectory(tests/library)
add_subdirectory(tests/fuzz)
add_subdirectory(bench)
