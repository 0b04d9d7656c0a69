set(CPACK_PACKAGE_CONTACT "The twinrack maintainers <maintainers@twinrack.invalid>")

# Debian wants these compressed.
string(TIMESTAMP built "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(file twinrack.1 changelog)
  configure_file(${file} ${file} @ONLY)
  execute_process(COMMAND gzip -9nf ${CMAKE_CURRENT_BINARY_DIR}/${file} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# What each package has under its own name.
function(twinrack_describe name component)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/twinrack.1.gz DESTINATION share/man/man1 RENAME ${name}.1.gz
          COMPONENT ${component})
  install(FILES twinrack.bash DESTINATION share/bash-completion/completions RENAME ${name} COMPONENT ${component})
  install(FILES copyright ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION share/doc/${name} COMPONENT ${component})
endfunction()

# Two components, so that a login node gets the command line without the window's libraries. The folders are fixed, as
# programs find ../lib/twinrack and ../share/twinrack from their own path.
install(TARGETS twinrack DESTINATION bin COMPONENT cli)
install(TARGETS twinrack_engine twinrack_kernel twinrack_smpi_kernel DESTINATION lib/twinrack COMPONENT cli)
# They keep the libraries that they were built with: a site's own MPI and SimGrid, and the OpenBLAS that runs on the
# kernel's bound OpenMP threads, where Debian's default starts threads of its own.
set_target_properties(twinrack_engine twinrack_kernel twinrack_smpi_kernel PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(DIRECTORY ../platforms ../scenes DESTINATION share/twinrack COMPONENT cli)
install(DIRECTORY ../docs DESTINATION share/doc/twinrack COMPONENT cli PATTERN make-screenshots EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/twinrack COMPONENT cli)
twinrack_describe(twinrack cli)
install(FILES lintian-overrides DESTINATION share/lintian/overrides RENAME twinrack COMPONENT cli)
# Not in a package: it needs the CUDA libraries of the machine that built it.
install(PROGRAMS ${PROJECT_BINARY_DIR}/lib/twinrack/gpu-probe DESTINATION lib/twinrack COMPONENT probe OPTIONAL)
set(CPACK_COMPONENTS_ALL cli)

if(TWINRACK_GUI)
  install(TARGETS twinrack-gui DESTINATION bin COMPONENT gui)
  install(FILES twinrack.desktop DESTINATION share/applications COMPONENT gui)
  install(FILES twinrack.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT gui)
  twinrack_describe(twinrack-gui gui)
  list(APPEND CPACK_COMPONENTS_ALL gui)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "digital twin of a Slurm cluster")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_CLI_PACKAGE_NAME twinrack)
set(CPACK_DEBIAN_CLI_DESCRIPTION "The command line: simulate, explain, compare, plan, teach and forecast.")
# Kernels run under mpirun, and under smpirun, which Debian ships with SimGrid's headers.
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS "openmpi-bin, libsimgrid-dev, libopenblas0-openmp")
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "twinrack-gui, bash-completion")
set(CPACK_DEBIAN_GUI_PACKAGE_NAME twinrack-gui)
set(CPACK_DEBIAN_GUI_DESCRIPTION "The window, in which to watch a cluster and change it.")
set(CPACK_DEBIAN_GUI_PACKAGE_DEPENDS "twinrack (= ${PROJECT_VERSION}), qt6-qpa-plugins, fonts-dejavu-core")
include(CPack)
