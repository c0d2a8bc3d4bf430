<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS on this machine alone: UDP bound to 127.0.0.1, and shared memory large enough for
     camera images. Do not combine it with ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST, which adds a
     transport on every interface. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>loopback_images</transport_id>
      <type>SHM</type>
      <maxMessageSize>4194304</maxMessageSize>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>loopback</transport_id>
      <type>UDPv4</type>
      <!-- A domain has ports for this many processes. -->
      <maxInitialPeersRange>120</maxInitialPeersRange>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
      </interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="loopback" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>loopback_images</transport_id>
        <transport_id>loopback</transport_id>
      </userTransports>
      <builtin>
        <!-- A unicast locator of its own keeps it from listening to multicast. -->
        <metatrafficUnicastLocatorList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </initialPeersList>
        <!-- A program that starts later, with default settings, finds this one only this way. -->
        <discovery_config>
          <leaseAnnouncement><sec>1</sec><nanosec>0</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
