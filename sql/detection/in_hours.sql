-- Whether a measurement started in one of some hours. The first two conditions are for the index.
measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
    AND toDate(measurement_start_time) IN (SELECT toDate(toDateTime(arrayJoin({hours:Array(UInt32)}))))
    AND toStartOfHour(measurement_start_time) IN (SELECT toDateTime(arrayJoin({hours:Array(UInt32)})))
