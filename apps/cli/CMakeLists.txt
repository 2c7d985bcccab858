find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dapple ${sources})
target_link_libraries(dapple PRIVATE dapple_render dapple_io CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(dapple PRIVATE DAPPLE_VERSION="${PROJECT_VERSION}")
dapple_warnings(dapple)

# These two run once, on a few hundred bytes, and optimising their libraries' templates would triple their build time.
set_source_files_properties(command_line.cpp bench_files.cpp PROPERTIES COMPILE_OPTIONS -O0)

dapple_tests(cli dapple_io nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE DAPPLE_PROGRAM="$<TARGET_FILE:dapple>" DAPPLE_SOURCES="${PROJECT_SOURCE_DIR}")
add_dependencies(test_cli dapple)
