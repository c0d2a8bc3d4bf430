<?xml version="1.0"?>
<package format="3">
  <name>sign_turntaking</name>
  <version>0.3.0</version>
  <description>Turn-taking and translation for a robot that converses with someone who signs</description>
  <maintainer email="maintainers@example.org">The sign_turntaking maintainers</maintainer>
  <!-- The code and the tracker's networks. -->
  <license>Apache-2.0</license>
  <!-- The data behind the open models and the demo recording. -->
  <license>CC-BY-4.0</license>
  <license>CC0-1.0</license>
  <license>MIT</license>
  <!-- The data behind the default models, which allows no commercial use. docs/models.md says how
       to install without them. -->
  <license>C-UDA-1.0</license>
  <license>CC-BY-NC-4.0</license>
  <license>CC-BY-NC-SA-4.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>

  <depend>action_msgs</depend>
  <depend>builtin_interfaces</depend>
  <depend>sensor_msgs</depend>
  <depend>std_msgs</depend>

  <!-- The Python libraries come from requirements.txt, into a venv. rosdep has no key for some of
       them, and its pip keys ignore versions and install into the system. -->
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <!-- For the system's NumPy, which otherwise reads signs ten times as slowly. -->
  <exec_depend>libopenblas-dev</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <test_depend>launch_pytest</test_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
