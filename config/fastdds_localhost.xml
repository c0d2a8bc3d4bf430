<?xml version="1.0" encoding="UTF-8"?>
<!-- The discovery of ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST, but with a socket large enough for
     camera images in place of shared memory. The pose node uses it by itself where that range is
     set. Linux limits the socket to net.core.rmem_max. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_socket</transport_id>
      <type>UDPv4</type>
      <receiveBufferSize>16777216</receiveBufferSize>
      <maxInitialPeersRange>32</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="localhost" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>large_socket</transport_id>
      </userTransports>
      <builtin>
        <!-- A unicast locator of its own keeps it from listening to multicast. -->
        <metatrafficUnicastLocatorList>
          <locator><udpv4/></locator>
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
        </initialPeersList>
      </builtin>
    </rtps>
  </participant>
</profiles>
