SELECT measurement_id, if(is_verified = 't', 'verified', 'failed') AS status
FROM measurements FINAL
WHERE measurement_start_time IN (SELECT fromUnixTimestamp64Milli(arrayJoin({times:Array(Int64)}), 'UTC'))
    AND measurement_id IN {ids:Array(String)} AND is_verified IN ('t', 'f')
