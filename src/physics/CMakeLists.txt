find_package(Bullet REQUIRED)

dapple_module(physics PUBLIC dapple_world PRIVATE ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
target_include_directories(dapple_physics SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(test_physics PRIVATE dapple_io)
