# pip brings neither a C++23 compiler nor Vulkan, so a wheel is built with the tools that ./dev installs.
# DAPPLE_ENVIRONMENT names a checkout's .conda, to use in place of a new one.
if(DEFINED ENV{DAPPLE_ENVIRONMENT})
    set(environment $ENV{DAPPLE_ENVIRONMENT})
else()
    set(environment ${CMAKE_SOURCE_DIR}/.conda)
    execute_process(COMMAND bash ${CMAKE_SOURCE_DIR}/dev setup COMMAND_ERROR_IS_FATAL ANY)
endif()
file(REAL_PATH ${environment} environment)

# As the preset `release`, so that ccache has every file that a checkout has built.
set(CMAKE_CXX_COMPILER ${environment}/bin/g++ CACHE FILEPATH "" FORCE)
set(CMAKE_CXX_COMPILER_LAUNCHER ${environment}/bin/ccache)
set(CMAKE_CXX_FLAGS_RELEASE -O2 CACHE STRING "" FORCE)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
set(CMAKE_PREFIX_PATH ${environment})
