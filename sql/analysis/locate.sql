-- A measurement by any of its uids. Imported rows are known to tier 2 alone, and are looked for only if this fails.
SELECT measurement_id, toUnixTimestamp(toDateTime(measurement_start_time)) AS second
FROM /*{table}*/ FINAL WHERE measurement_uid = {uid:String}
ORDER BY measurement_start_time, measurement_id LIMIT 1
