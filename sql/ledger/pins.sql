SELECT toUnixTimestamp(start_hour) AS hour, snapshot_id FROM reference_pins FINAL WHERE reference_set = {set:String}
