# libdapple.so, and what `cmake --install` puts in a prefix.
include(CMakePackageConfigHelpers)

option(DAPPLE_BUNDLE_LIBRARIES "Install the libraries that Dapple needs, and the CPU device, along with it" ON)

# Copies those libraries into DESTINATION, for the installed files after FOR. See bundle_libraries.cmake.
function(dapple_bundle_libraries)
    cmake_parse_arguments(PARSE_ARGV 0 arg "RENAME;EXCLUDE_FROM_ALL" "COMPONENT;DESTINATION" FOR)
    if(NOT DAPPLE_BUNDLE_LIBRARIES)
        return()
    endif()
    find_program(PATCHELF patchelf REQUIRED)
    find_library(LAVAPIPE vulkan_lvp REQUIRED)
    cmake_path(GET LAVAPIPE PARENT_PATH source)
    if(arg_EXCLUDE_FROM_ALL)
        set(exclusion EXCLUDE_FROM_ALL)
    endif()
    install(CODE "
        set(source [[${source}]])
        set(patchelf [[${PATCHELF}]])
        set(strip [[${CMAKE_STRIP}]])
        set(nm [[${CMAKE_NM}]])
        set(destination [[${arg_DESTINATION}]])
        set(users [[${arg_FOR}]])
        set(rename ${arg_RENAME})
        include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bundle_libraries.cmake]])"
        COMPONENT ${arg_COMPONENT} ${exclusion})
endfunction()

get_property(modules GLOBAL PROPERTY DAPPLE_MODULES)
list(TRANSFORM modules REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(library SHARED ${objects})
add_library(dapple::dapple ALIAS library)
target_link_libraries(library PRIVATE ${modules})
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(library INTERFACE cxx_std_20)
target_link_options(library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map LINKER:--no-undefined)
# Until 1.0, each minor version may change the layout of the public structs.
set_target_properties(library PROPERTIES OUTPUT_NAME dapple EXPORT_NAME dapple LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

install(TARGETS library EXPORT dapple DESTINATION lib COMPONENT library)
install(DIRECTORY include/dapple DESTINATION include COMPONENT library)
install(EXPORT dapple NAMESPACE dapple:: FILE dapple-targets.cmake DESTINATION lib/cmake/dapple COMPONENT library)
write_basic_package_version_file(dapple-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dapple-config.cmake ${PROJECT_BINARY_DIR}/dapple-config-version.cmake
    DESTINATION lib/cmake/dapple COMPONENT library)
install(TARGETS dapple DESTINATION bin COMPONENT program)
install(FILES LICENSE DESTINATION share/doc/dapple COMPONENT program)
dapple_bundle_libraries(COMPONENT dependencies DESTINATION lib/dapple FOR bin/dapple lib/$<TARGET_FILE_NAME:library>)
