add_subdirectory(levels)

if(WAYPOST_TESTS)
    pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check>=0.13)

    add_library(harness OBJECT support/harness.c)
    target_include_directories(harness PUBLIC support)
    target_link_libraries(harness PUBLIC waypost_core PkgConfig::CHECK)

    # A Check program for a library, of all the sources in a folder and any others.
    function(waypost_add_check name library folder)
        add_executable(test_${name} ${ARGN})
        waypost_add_sources(test_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
        target_link_libraries(test_${name} PRIVATE harness waypost_${library})
    endfunction()

    foreach(room core api)
        waypost_add_check(${room} ${room} ${room})
        add_test(NAME ${room} COMMAND test_${room})
    endforeach()

    waypost_add_check(process store process ${PROJECT_SOURCE_DIR}/server/cgroup.c
                      ${PROJECT_SOURCE_DIR}/server/pool.c)
    add_test(NAME process COMMAND test_process)

    add_subdirectory(fuzz)

    # Both stores run one contract.
    foreach(store sqlite postgres)
        waypost_add_check(${store} store store/${store} store/rig.c store/test_contract.c)
        target_include_directories(test_${store} PRIVATE store)
    endforeach()

    # The first python3 on the path is not always the one that the system's packages are for.
    foreach(python python3 /usr/bin/python3)
        execute_process(COMMAND ${python} -c "import pytest, xdist, fastjsonschema"
                        RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
        if(NOT missing AND NOT test_python)
            set(test_python ${python})
        endif()
    endforeach()
    if(NOT test_python)
        message(FATAL_ERROR "The server tests need Python 3 with pytest, xdist and fastjsonschema")
    endif()
    add_test(NAME store-sqlite COMMAND test_sqlite)
    add_test(NAME store-postgres
             COMMAND ${test_python} ${CMAKE_CURRENT_SOURCE_DIR}/support/postgres.py
                     $<TARGET_FILE:test_postgres>)
    # Many of these tests wait for timers and disks, so there are more processes than cores.
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    math(EXPR processes "${cores} + 1")
    add_test(NAME server COMMAND ${test_python} -m pytest -n ${processes} --maxprocesses 8 --dist loadfile
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    # It takes as long as all the others together, so it starts first.
    set_tests_properties(server PROPERTIES ENVIRONMENT "WAYPOST_BINARY=$<TARGET_FILE:waypost>"
                                           COST 1000)
endif()

if(WAYPOST_BENCH)
    add_subdirectory(bench)
endif()
