find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# What the viewer's program shares with this one.
set(shared command_line.cpp progress.cpp shot.cpp values.cpp)
add_library(dapple_command_line STATIC ${shared})
target_link_libraries(dapple_command_line PUBLIC dapple_audio dapple_render dapple_io PRIVATE CLI11::CLI11)
target_include_directories(dapple_command_line INTERFACE ${PROJECT_SOURCE_DIR}/apps)
target_compile_definitions(dapple_command_line PRIVATE DAPPLE_VERSION="${PROJECT_VERSION}")
dapple_warnings(dapple_command_line)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${shared})
add_executable(dapple ${sources})
target_link_libraries(dapple PRIVATE dapple_command_line nlohmann_json::nlohmann_json)
target_compile_definitions(dapple PRIVATE DAPPLE_VERSION="${PROJECT_VERSION}")
dapple_warnings(dapple)

# These two run once, on a few hundred bytes, and optimising their libraries' templates would triple their build time.
set_source_files_properties(command_line.cpp bench_files.cpp PROPERTIES COMPILE_OPTIONS -O0)

dapple_tests(cli dapple_io nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE DAPPLE_PROGRAM="$<TARGET_FILE:dapple>" DAPPLE_SOURCES="${PROJECT_SOURCE_DIR}")
target_sources(test_cli PRIVATE bench_result.cpp)
add_dependencies(test_cli dapple)
