find_library(XXHASH_LIBRARY xxhash REQUIRED)
dapple_module(base PUBLIC fmt::fmt glm::glm-header-only TBB::tbb ${XXHASH_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(dapple_base PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
