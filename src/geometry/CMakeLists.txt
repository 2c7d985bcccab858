find_library(SHADERC_LIBRARY shaderc REQUIRED)

dapple_module(geometry PUBLIC dapple_gpu dapple_scene PRIVATE ${SHADERC_LIBRARY})
dapple_shaders(dapple_geometry geometry ${CMAKE_CURRENT_SOURCE_DIR})
dapple_shaders(test_geometry test ${PROJECT_SOURCE_DIR}/tests/geometry)

# A material's deformation is compiled at run time, after this shader's text with all that it includes.
set(text ${CMAKE_CURRENT_BINARY_DIR}/custom_deform)
file(CONFIGURE OUTPUT ${text}.start CONTENT "R\"glsl(")
file(CONFIGURE OUTPUT ${text}.end CONTENT ")glsl\"\n")
add_custom_command(
    OUTPUT ${text}.inc
    COMMAND ${GLSLC} -E -fshader-stage=compute --target-env=vulkan1.3 -std=460 -I ${PROJECT_SOURCE_DIR}/src
            -o ${text}.glsl ${CMAKE_CURRENT_SOURCE_DIR}/custom_deform.glsl
    COMMAND ${CMAKE_COMMAND} -E cat ${text}.start ${text}.glsl ${text}.end > ${text}.inc
    DEPENDS custom_deform.glsl crowd_table.h directions.h instance.h ../gpu/shared.h ../gpu/list_pass.glsl)
target_sources(dapple_geometry PRIVATE ${text}.inc)
target_include_directories(dapple_geometry PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
