find_library(SNDFILE_LIBRARY sndfile REQUIRED)

dapple_module(audio PUBLIC dapple_render PRIVATE ${SNDFILE_LIBRARY})
dapple_shaders(dapple_audio audio ${CMAKE_CURRENT_SOURCE_DIR})

# A folder compiles as one file, in half the time. The mixer's loops over samples need -O3 to become vector code.
set_target_properties(dapple_audio PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder IN ITEMS clips mix paths world)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP audio)
set_source_files_properties(mix/tap.cpp mix/reverberator.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_UNITY_BUILD_INCLUSION ON)

target_compile_definitions(test_audio PRIVATE DAPPLE_PROGRAM="$<TARGET_FILE:dapple>")
add_dependencies(test_audio dapple)
