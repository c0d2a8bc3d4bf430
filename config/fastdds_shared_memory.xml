<?xml version="1.0" encoding="UTF-8"?>
<!-- Shared memory large enough for camera images. Name this file in
     FASTRTPS_DEFAULT_PROFILES_FILE, or from Kilted on FASTDDS_DEFAULT_PROFILES_FILE, for the camera
     driver and for the nodes. It adds no network transport, so
     ROS_AUTOMATIC_DISCOVERY_RANGE keeps its meaning. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>images</transport_id>
      <type>SHM</type>
      <maxMessageSize>4194304</maxMessageSize>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_shared_memory" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>images</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
