SELECT source_id, test_start_time FROM measurements FINAL
WHERE measurement_start_time = fromUnixTimestamp64Milli({milliseconds:Int64}, 'UTC') AND measurement_id = {measurement_id:String}
