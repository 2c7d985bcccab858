find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
# nanobind is sources alone, so the environment's copy serves whichever Python a wheel is for.
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib/python3.*/site-packages/nanobind/cmake OUTPUT_VARIABLE patterns)
file(GLOB nanobind_folders ${patterns})
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folders} ${Python_SITELIB}/nanobind/cmake)

# The package is put together here, and `./dev python` imports it from here.
set(package ${CMAKE_CURRENT_BINARY_DIR}/dapple)
file(MAKE_DIRECTORY ${package}/bin)
file(GLOB python_files CONFIGURE_DEPENDS dapple/*.py dapple/py.typed)
foreach(file IN LISTS python_files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/dapple ${package}/bin/dapple SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NB_DOMAIN dapple ${sources})
get_property(modules GLOBAL PROPERTY DAPPLE_MODULES)
target_link_libraries(_core PRIVATE ${modules})
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(_core PRIVATE DAPPLE_VERSION="${PROJECT_VERSION}")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
nanobind_add_stub(dapple_stubs MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS _core)
add_custom_target(python ALL)
add_dependencies(python dapple_stubs dapple)

set(DAPPLE_PYTHON_FOLDER dapple CACHE STRING "Where the component `python` goes, in the prefix")
install(FILES ${python_files} ${package}/_core.pyi DESTINATION ${DAPPLE_PYTHON_FOLDER} COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS _core DESTINATION ${DAPPLE_PYTHON_FOLDER} COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS dapple DESTINATION ${DAPPLE_PYTHON_FOLDER}/bin COMPONENT python EXCLUDE_FROM_ALL)
dapple_bundle_libraries(COMPONENT python EXCLUDE_FROM_ALL RENAME DESTINATION ${DAPPLE_PYTHON_FOLDER}/lib
    FOR ${DAPPLE_PYTHON_FOLDER}/$<TARGET_FILE_NAME:_core> ${DAPPLE_PYTHON_FOLDER}/bin/dapple)

# A Python that was not built with the sanitizers cannot load a module that was.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES sanitize)
    add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest --quiet -p no:cacheprovider ${PROJECT_SOURCE_DIR}/tests/python)
    set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(tests python)
endif()
