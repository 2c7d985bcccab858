add_executable(bench_tracers EXCLUDE_FROM_ALL tracers.cpp forest.cpp)
target_link_libraries(bench_tracers PRIVATE dapple_trace dapple_io)
dapple_warnings(bench_tracers)

add_executable(bench_edits EXCLUDE_FROM_ALL edits.cpp)
target_link_libraries(bench_edits PRIVATE dapple_render dapple_io)
dapple_warnings(bench_edits)

add_executable(bench_moving EXCLUDE_FROM_ALL moving.cpp)
target_link_libraries(bench_moving PRIVATE dapple_render dapple_io)
dapple_warnings(bench_moving)

add_executable(bench_views EXCLUDE_FROM_ALL views.cpp)
target_link_libraries(bench_views PRIVATE dapple_render dapple_io)
dapple_warnings(bench_views)

add_executable(bench_read_back EXCLUDE_FROM_ALL read_back.cpp)
target_link_libraries(bench_read_back PRIVATE dapple_render dapple_io)
dapple_warnings(bench_read_back)

add_executable(bench_methods EXCLUDE_FROM_ALL methods.cpp)
target_link_libraries(bench_methods PRIVATE dapple_render dapple_io)
dapple_warnings(bench_methods)

add_executable(bench_landscape EXCLUDE_FROM_ALL landscape.cpp)
target_link_libraries(bench_landscape PRIVATE dapple_render dapple_io)
dapple_warnings(bench_landscape)
