if(WAYPOST_TESTS)
    pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check>=0.13)

    # One Check program for each library.
    foreach(room core api store)
        add_executable(test_${room} support/harness.c)
        waypost_add_sources(test_${room} ${CMAKE_CURRENT_SOURCE_DIR}/${room})
        target_include_directories(test_${room} PRIVATE support)
        target_link_libraries(test_${room} PRIVATE waypost_${room} PkgConfig::CHECK)
        add_test(NAME ${room} COMMAND test_${room})
    endforeach()

    # The first python3 on the path is not always the one that the system's packages are for.
    foreach(python python3 /usr/bin/python3)
        execute_process(COMMAND ${python} -c "import pytest, jsonschema"
                        RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
        if(NOT missing AND NOT test_python)
            set(test_python ${python})
        endif()
    endforeach()
    if(NOT test_python)
        message(FATAL_ERROR "The server tests need Python 3 with pytest and jsonschema")
    endif()
    add_test(NAME server COMMAND ${test_python} -m pytest WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(server PROPERTIES ENVIRONMENT "WAYPOST_BINARY=$<TARGET_FILE:waypost>")
endif()

if(WAYPOST_BENCH)
    add_subdirectory(bench)
endif()
