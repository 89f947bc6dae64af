# What `cmake --install` installs, and the Debian package of it.
include(GNUInstallDirs)

set(manual ${CMAKE_CURRENT_BINARY_DIR}/waypost.1.gz)
add_custom_command(
    OUTPUT ${manual}
    COMMAND ${CMAKE_COMMAND} -DDAEMON=$<TARGET_FILE:waypost> -DVERSION=${PROJECT_VERSION}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake
    DEPENDS waypost manual.cmake waypost.1.in
    VERBATIM)
# It is made by running the daemon, which one that is sanitized or for another machine may not do.
if(NOT CMAKE_CROSSCOMPILING AND NOT WAYPOST_SANITIZE)
    add_custom_target(manual ALL DEPENDS ${manual})
    install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(TARGETS waypost)
install(FILES waypost.service DESTINATION lib/systemd/system)
install(DIRECTORY ../examples/maps DESTINATION ${CMAKE_INSTALL_DATADIR}/waypost)
install(FILES ../README.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
install(FILES ../docker/haproxy.cfg DESTINATION ${CMAKE_INSTALL_DOCDIR}/docker)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Waypost developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "pathfinding service for multiplayer game servers")
set(CPACK_PACKAGE_DESCRIPTION
    "Waypost keeps grids, navigation meshes and graphs, and answers shortest paths,
flow fields and other queries on them over HTTP and JSON.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS passwd)
# This is for the package alone, since a service whose group is missing does not start.
set(drop_ins ${CMAKE_CURRENT_BINARY_DIR}/drop-ins)
configure_file(socket-group.conf ${drop_ins}/socket-group.conf COPYONLY)
set(CPACK_INSTALLED_DIRECTORIES ${drop_ins} usr/lib/systemd/system/waypost.service.d)
foreach(script postinst prerm postrm)
    list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()
include(CPack)
