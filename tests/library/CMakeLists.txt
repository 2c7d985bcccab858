# The example is the test of an application's own device: it checks its pictures, under its own validation.
find_file(LAVAPIPE_MANIFEST NAMES lvp_icd.x86_64.json lvp_icd.json PATH_SUFFIXES share/vulkan/icd.d PATHS ${CMAKE_PREFIX_PATH})
cmake_path(GET LAVAPIPE_MANIFEST PARENT_PATH manifests)
add_test(NAME own_device COMMAND own_device)
set_tests_properties(own_device PROPERTIES ENVIRONMENT
    "VK_DRIVER_FILES=${LAVAPIPE_MANIFEST};VK_ADD_LAYER_PATH=${manifests}/../explicit_layer.d;VK_LAYER_VALIDATE_SYNC=1")
add_dependencies(tests own_device)
