find_package(meshoptimizer REQUIRED)

dapple_module(world PUBLIC dapple_scene PRIVATE meshoptimizer::meshoptimizer)

# Noise is most of the work here, and with errno and traps to keep, floor() and sqrt() are calls.
target_compile_options(dapple_world PRIVATE -fno-math-errno -fno-trapping-math)
set_target_properties(dapple_world PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder IN ITEMS terrain species)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
