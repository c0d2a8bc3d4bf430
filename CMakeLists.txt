cmake_minimum_required(VERSION 3.20)
project(sign_turntaking)

# The nodes run with the interpreter that builds them: that of the active venv, if there is one.
if(DEFINED ENV{VIRTUAL_ENV} AND NOT DEFINED Python3_EXECUTABLE)
  set(Python3_EXECUTABLE "$ENV{VIRTUAL_ENV}/bin/python3")
endif()

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(action_msgs REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

# The ROS wheels from PyPI list include folders of the machine that built them.
foreach(package action_msgs builtin_interfaces geometry_msgs sensor_msgs service_msgs std_msgs
    unique_identifier_msgs)
  find_package(${package} QUIET)
  set(target ${package}::${package}__rosidl_generator_py)
  if(TARGET ${target})
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    set(existing "")
    foreach(folder IN LISTS folders)
      if(EXISTS "${folder}")
        list(APPEND existing "${folder}")
      endif()
    endforeach()
    set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${existing}")
  endif()
endforeach()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  action/*.action msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces}
  DEPENDENCIES action_msgs builtin_interfaces sensor_msgs std_msgs)

# CMake refuses to export NumPy's headers from a venv that lies inside the checkout.
get_target_property(folders ${PROJECT_NAME}__rosidl_generator_py INTERFACE_INCLUDE_DIRECTORIES)
list(FILTER folders EXCLUDE REGEX "/numpy/|-NOTFOUND$")
set_target_properties(${PROJECT_NAME}__rosidl_generator_py
  PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")

# rosidl has installed a Python package of this name, so ament_python_install_package would clash.
install(
  DIRECTORY sign_turntaking sign_translation
  DESTINATION ${PYTHON_INSTALL_DIR}
  PATTERN "__pycache__" EXCLUDE
  PATTERN "definitions" EXCLUDE
  PATTERN "mediapipe_files" EXCLUDE
  PATTERN "bokeh_files" EXCLUDE)
install(DIRECTORY msg/ DESTINATION ${PYTHON_INSTALL_DIR}/sign_turntaking/recordings/definitions)
install(DIRECTORY config examples launch DESTINATION share/${PROJECT_NAME} PATTERN "__pycache__" EXCLUDE)

# The fetched files go into the build folder, since the source folder may be read-only.
set(networks ${PROJECT_BINARY_DIR}/mediapipe_files)
set(plotting ${PROJECT_BINARY_DIR}/bokeh_files)
add_custom_target(fetch_networks ALL
  COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/fetch_networks.py mediapipe ${networks}
  COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/fetch_networks.py bokeh ${plotting}
  VERBATIM)
install(DIRECTORY ${networks} DESTINATION ${PYTHON_INSTALL_DIR}/sign_turntaking/perception/tracking)
install(DIRECTORY ${plotting} DESTINATION ${PYTHON_INSTALL_DIR}/sign_turntaking/evaluation/report)

function(install_program name module)
  file(CONFIGURE OUTPUT programs/${name} @ONLY
    CONTENT "#!@Python3_EXECUTABLE@\nfrom sign_turntaking.cli.shell import run_main\n\nrun_main(\"@module@\")\n")
  set(program ${PROJECT_BINARY_DIR}/programs/${name})
  file(CHMOD ${program} PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  foreach(folder lib/${PROJECT_NAME} ${ARGN})
    install(PROGRAMS ${program} DESTINATION ${folder})
  endforeach()
endfunction()

install_program(pose_node sign_turntaking.nodes.pose)
install_program(turn_node sign_turntaking.nodes.turn)
install_program(translation_node sign_turntaking.nodes.translation)
install_program(screen_node sign_turntaking.nodes.screen)
install_program(hri_node sign_turntaking.nodes.hri)
install_program(sign-turntaking sign_turntaking.cli bin)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
