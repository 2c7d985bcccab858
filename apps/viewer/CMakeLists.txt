find_package(SDL2 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)

# All that needs no window.
file(GLOB sources CONFIGURE_DEPENDS session/*.cpp)
add_library(dapple_session STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(dapple_session PUBLIC dapple_command_line)
target_include_directories(dapple_session PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)  # For base/math.h
dapple_warnings(dapple_session)

find_file(VIEWER_FONT IBMPlexSans-Text.ttf PATH_SUFFIXES fonts PATHS ${CMAKE_PREFIX_PATH} REQUIRED)
file(READ ${VIEWER_FONT} font HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" font "${font}")
file(CONFIGURE OUTPUT font.inc CONTENT "\"${font}\"\n")

file(GLOB sources CONFIGURE_DEPENDS *.cpp interface/*.cpp)
add_executable(dapple-viewer ${sources})
target_link_libraries(dapple-viewer PRIVATE dapple_session implot::implot imgui::imgui SDL2::SDL2)
target_include_directories(dapple-viewer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
dapple_warnings(dapple-viewer)
set_source_files_properties(interface/theme.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

# This code takes microseconds a frame, and most of its compile time goes on the headers that all of it shares.
set_target_properties(dapple_session dapple-viewer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
set_source_files_properties(surface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(dapple_session PRIVATE -O1)
target_compile_options(dapple-viewer PRIVATE -O1)

dapple_tests(viewer dapple_session)
if(TARGET test_viewer)
    find_program(XVFB Xvfb REQUIRED)
    find_program(XDOTOOL xdotool REQUIRED)
    target_compile_definitions(test_viewer PRIVATE DAPPLE_PROGRAM="$<TARGET_FILE:dapple>" XVFB="${XVFB}" XDOTOOL="${XDOTOOL}")
    add_dependencies(test_viewer dapple dapple-viewer)
endif()
