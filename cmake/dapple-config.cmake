# find_package(dapple) gives the target dapple::dapple.
if(TARGET dapple::dapple)
    return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/dapple-targets.cmake")

# A program gets one C++ runtime, and an older compiler's would not do for Dapple. A newer compiler's does.
find_file(dapple_RUNTIME libstdc++.so.6 NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS "${CMAKE_CURRENT_LIST_DIR}/../../dapple" "${CMAKE_CURRENT_LIST_DIR}/../..")
if(dapple_RUNTIME AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16))
    set_property(TARGET dapple::dapple APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${dapple_RUNTIME}")
endif()
