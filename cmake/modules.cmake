function(dapple_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endfunction()

add_custom_target(tests)

# Builds the sources in tests/NAME, if there are any, as test_NAME, linked to the libraries that follow the name.
function(dapple_tests name)
    file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
    if(tests)
        add_executable(test_${name} EXCLUDE_FROM_ALL ${tests})
        target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        target_link_libraries(test_${name} PRIVATE ${ARGN} GTest::gtest_main)
        dapple_warnings(test_${name})
        add_test(NAME ${name} COMMAND test_${name})
        add_dependencies(tests test_${name})
    endif()
endfunction()

# Builds the calling folder's sources as dapple_NAME, linked to the libraries that follow the name, and its tests.
function(dapple_module name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(dapple_${name} STATIC ${sources})
    target_link_libraries(dapple_${name} ${ARGN})
    dapple_warnings(dapple_${name})
    set_property(GLOBAL APPEND PROPERTY DAPPLE_MODULES dapple_${name})
    dapple_tests(${name} dapple_${name})
endfunction()
