SELECT (toString(probe_cc), toString(target), probe_asn, toUInt8(vote != 'ok'), toUInt32(measurement_start_time)) AS key, min(measurement_uid) AS uid
FROM (/*{trusted}*/)
WHERE probe_cc IN {leading:Array(String)} AND vote != 'unknown'
    AND target IN (SELECT arrayJoin({keys:Array(Tuple(String, String, UInt32, UInt8, UInt32))}).2)
    AND key IN (SELECT arrayJoin({keys:Array(Tuple(String, String, UInt32, UInt8, UInt32))}))
GROUP BY key
-- Conditions on the sort key are safe to apply before FINAL.
SETTINGS optimize_move_to_prewhere_if_final = 1
