SELECT count() AS findings FROM faulty_measurements FINAL WHERE has({hours:Array(UInt32)}, toUInt32(start_hour))
