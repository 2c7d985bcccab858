find_program(GLSLC glslc REQUIRED)

# Compiles every shader below `folder` into `target`, and writes GROUP_shaders.h, which declares them:
# shadows/aim.comp becomes dapple::shaders::shadows_aim, and driver.rgen becomes driver_rgen.
function(dapple_shaders target group folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder}
         ${folder}/*.comp ${folder}/*.rgen ${folder}/*.rahit ${folder}/*.rchit ${folder}/*.rmiss
         ${folder}/*.vert ${folder}/*.mesh ${folder}/*.frag)
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/${group}_shaders)
    file(MAKE_DIRECTORY ${generated})
    set(declarations "")
    set(definitions "")
    set(outputs "")
    foreach(file IN LISTS files)
        string(REGEX REPLACE "\\.comp$" "" name ${file})
        string(MAKE_C_IDENTIFIER ${name} name)
        set(output ${generated}/${name}.inc)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${GLSLC} -O -Werror --target-env=vulkan1.3 -std=460 -mfmt=c -I ${PROJECT_SOURCE_DIR}/src
                    -MD -MF ${output}.d -o ${output} ${folder}/${file}
            DEPENDS ${folder}/${file}
            DEPFILE ${output}.d
            COMMENT "Compiling ${file}")
        list(APPEND outputs ${output})
        string(APPEND declarations "extern const gpu::Shader ${name};\n")
        string(APPEND definitions "const std::uint32_t ${name}_code[] =\n#include \"${name}.inc\"\n;\n"
               "const gpu::Shader ${name}{\"${file}\", ${name}_code};\n")
    endforeach()
    file(GENERATE OUTPUT ${generated}/${group}_shaders.h CONTENT
         "#pragma once\n#include \"gpu/shader.h\"\nnamespace dapple::shaders {\n${declarations}}\n")
    file(GENERATE OUTPUT ${generated}/embedded.cpp CONTENT
         "#include \"${group}_shaders.h\"\nnamespace dapple::shaders {\n${definitions}}\n")
    set_source_files_properties(${generated}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${outputs}")
    target_sources(${target} PRIVATE ${generated}/embedded.cpp)
    target_include_directories(${target} PRIVATE ${generated})
endfunction()
