SELECT
    measurement_uid, measurement_id, report_id, input, test_name, probe_cc, probe_asn, verdict, mechanism,
    toUnixTimestamp64Milli(measurement_start_time) AS milliseconds, /*{category}*/ AS category,
    /*{blocking_type}*/ AS blocking_type
FROM (
/*{measurements}*/
)
WHERE /*{where}*/
ORDER BY measurement_start_time /*{order}*/, measurement_id /*{order}*/
LIMIT {limit:UInt32} OFFSET {offset:UInt32}
