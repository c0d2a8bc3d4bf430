rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data:
    credit: "\"Composed: keypoints computed from Intel's sample videos (intel-iot-devkit/sample-videos,
      CC BY 4.0), joined with their last frames held.\""
    format_version: '1'
  duration:
    nanoseconds: 20166666667
  files:
  - duration:
      nanoseconds: 20166666667
    message_count: 606
    path: demo.mcap
    starting_time:
      nanoseconds_since_epoch: 0
  message_count: 606
  relative_file_paths:
  - demo.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 0
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 606
    topic_metadata:
      name: /sign/keypoints
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sign_turntaking/msg/Signers
      type_description_hash: 
        RIHS01_3f11e6d70df2df328a9fca31c68d5f25e633db8dc7173115d1eda4fdb62b9080
  version: 8
