# These link only with Clang, in the preset "fuzz"; tools/fuzz.sh builds and runs them.
foreach(reader IN ITEMS gltf scene_file hdr image)
    add_executable(fuzz_${reader} EXCLUDE_FROM_ALL ${reader}.cpp)
    target_include_directories(fuzz_${reader} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(fuzz_${reader} PRIVATE DAPPLE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/io/data")
    target_link_libraries(fuzz_${reader} PRIVATE dapple_io)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
    dapple_warnings(fuzz_${reader})
endforeach()

target_sources(fuzz_gltf PRIVATE text_mutator.cpp)
target_sources(fuzz_scene_file PRIVATE text_mutator.cpp)
