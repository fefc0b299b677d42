WITH wanted AS (SELECT arrayJoin({keys:Array(Tuple(String, String, UInt32, UInt8, UInt32))}) AS key)
SELECT (toString(probe_cc), toString(target), probe_asn, toUInt8(vote != 'ok'), toUInt32(measurement_start_time)) AS key, min(measurement_uid) AS uid
FROM (/*{trusted}*/)
WHERE (toDate(measurement_start_time), probe_cc, target) IN (SELECT toDate(toDateTime(key.5)), key.1, key.2 FROM wanted)
    AND toUInt32(measurement_start_time) IN (SELECT key.5 FROM wanted)
    AND vote != 'unknown' AND key IN wanted
GROUP BY key
-- Conditions on the sort key are safe to apply before FINAL.
SETTINGS optimize_move_to_prewhere_if_final = 1
