# Every file in these folders is embedded under its path here, such as :/samples/iris.csv.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     fonts/* icons/* samples/* lessons/* report/*)
add_library(espalier_resources OBJECT)
target_link_libraries(espalier_resources PRIVATE Qt6::Core)
qt_add_resources(espalier_resources embedded PREFIX / FILES ${embedded} OPTIONS --no-compress)

# Help shows the manual from here, so that it works wherever the program is.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(espalier_resources manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
                 FILES ${PROJECT_SOURCE_DIR}/README.md ${manual} OPTIONS --no-compress)

include(GNUInstallDirs)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/espalier)
configure_file(linux/espalier.1.in espalier.1 @ONLY)
configure_file(../CHANGELOG.md changelog COPYONLY)
execute_process(COMMAND gzip -9nkf espalier.1 changelog WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/espalier.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES linux/espalier.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
install(FILES linux/espalier.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/mime/packages)
install(FILES icons/espalier.svg DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps)
install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DATADIR}/espalier)
install(DIRECTORY ../docs DESTINATION ${doc_folder})
install(FILES ../README.md ../LICENSE linux/copyright ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${doc_folder})
install(FILES fonts/LICENSE.txt DESTINATION ${doc_folder} RENAME LICENSE-Inter.txt)
install(FILES icons/LICENSE.txt DESTINATION ${doc_folder} RENAME LICENSE-Bootstrap-Icons.txt)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME espalier)
set(CPACK_PACKAGE_CONTACT "Espalier maintainers" CACHE STRING "Who answers for the package, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for building decision trees")
set(CPACK_PACKAGE_DESCRIPTION [[
Espalier builds classification and regression trees by hand and by algorithm
together, draws them for print, and exports them as rules and programs.]])
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, where shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, fonts-droid-fallback")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-noto-core, fonts-noto-cjk") # for names in other scripts
include(CPack)
