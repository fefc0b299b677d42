-- When a measurement arrived, if retention has dropped observations of its hour.
SELECT toUnixTimestamp(arrival_time) AS arrival FROM measurements FINAL
WHERE measurement_start_time >= toDateTime({second:UInt32}) AND measurement_start_time < toDateTime({second:UInt32} + 1)
    AND measurement_id = {measurement_id:String} AND is_supported
    AND (SELECT countIf(is_dropped) FROM ledger_hours FINAL WHERE start_hour = toStartOfHour(toDateTime({second:UInt32}, 'UTC'))) > 0
