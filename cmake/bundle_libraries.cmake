# Runs during installation. Copies all that the installed `users` need from `source` to `destination`, and points them
# at it. glibc stays the machine's, since the GPU's driver is built against that.
#
# With `rename`, the copies get names of their own. A process has one library of each name, and Python may already
# have loaded an older libstdc++ or TBB for another package. The C++ runtime's symbols are renamed too: the dynamic
# linker merges some of them across a process whatever their libraries are called, and two versions then crash.
cmake_policy(VERSION 3.28)
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
set(prefix "$ENV{DESTDIR}${prefix}")
set(folder "${prefix}/${destination}")
list(TRANSFORM users PREPEND "${prefix}/")
file(MAKE_DIRECTORY "${folder}")

file(GLOB loaded_by_name RELATIVE "${source}" "${source}/libvulkan_lvp.so" "${source}/libOpenImageDenoise.so.2"
    "${source}/libOpenImageDenoise_device_cpu.so.*")
set(names ${loaded_by_name})
list(TRANSFORM names PREPEND "${source}/" OUTPUT_VARIABLE unread)
list(APPEND unread ${users})
set(renamings "")
while(unread)
    list(POP_FRONT unread file)
    execute_process(COMMAND "${patchelf}" --print-needed "${file}" OUTPUT_VARIABLE needed COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "[^\n]+" needed "${needed}")
    list(FILTER needed EXCLUDE REGEX "^(ld-linux|lib(c|m|mvec|dl|rt|pthread|resolv|util)\\.so)")
    foreach(name IN LISTS needed)
        if(NOT name IN_LIST names)
            list(APPEND names "${name}")
            list(APPEND unread "${source}/${name}")
            list(APPEND renamings --replace-needed "${name}" "dapple-${name}")
        endif()
    endforeach()
endwhile()

set(symbols "${folder}/symbols.txt")
execute_process(COMMAND "${nm}" --dynamic --defined-only --without-symbol-versions --format=just-symbols
    "${source}/libstdc++.so.6" OUTPUT_VARIABLE listed COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" listed "${listed}")
list(FILTER listed INCLUDE REGEX "^_")
list(REMOVE_DUPLICATES listed)
list(TRANSFORM listed REPLACE ".+" "\\0 dapple\\0\n")
file(WRITE "${symbols}" ${listed})

function(point_at_copies file)
    cmake_path(GET file PARENT_PATH own_folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${own_folder}" OUTPUT_VARIABLE way)
    execute_process(COMMAND "${patchelf}" --force-rpath --set-rpath "$ORIGIN/${way}" "${file}" COMMAND_ERROR_IS_FATAL ANY)
    if(rename)
        execute_process(COMMAND "${patchelf}" ${renamings} ${ARGN} "${file}" COMMAND_ERROR_IS_FATAL ANY)
        execute_process(COMMAND "${patchelf}" --rename-dynamic-symbols "${symbols}" "${file}" COMMAND_ERROR_IS_FATAL ANY)
    endif()
endfunction()

foreach(name IN LISTS names)
    set(copy "${name}")
    if(rename AND NOT name IN_LIST loaded_by_name)
        set(copy "dapple-${name}")
    endif()
    execute_process(COMMAND "${strip}" --strip-unneeded -o "${folder}/${copy}" "${source}/${name}" COMMAND_ERROR_IS_FATAL ANY)
    point_at_copies("${folder}/${copy}" --set-soname "${copy}")
endforeach()
foreach(file IN LISTS users)
    point_at_copies("${file}")
endforeach()
file(REMOVE "${symbols}")
