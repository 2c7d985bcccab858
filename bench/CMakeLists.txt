add_executable(bench_tracers EXCLUDE_FROM_ALL tracers.cpp forest.cpp)
target_link_libraries(bench_tracers PRIVATE dapple_trace dapple_io)
dapple_warnings(bench_tracers)

foreach(name IN ITEMS edits moving views read_back methods landscape)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE dapple_render dapple_io)
    dapple_warnings(bench_${name})
endforeach()
