SELECT count() AS findings FROM faulty_measurements FINAL WHERE toUInt32(start_hour) IN {hours:Array(UInt32)}
