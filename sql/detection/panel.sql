-- How other targets fared on some networks on some days. A hash picks the same few for an hour, whatever is asked.
SELECT
    probe_cc, probe_asn, target,
    toUInt32(toStartOfHour(measurement_start_time)) AS hour,
    uniqExactIf(observer, vote = 'ok') AS ok,
    uniqExactIf(observer, vote = 'blocked') AS blocked
FROM (/*{trusted}*/)
WHERE probe_cc IN {leading:Array(String)} AND vote IN ('ok', 'blocked')
    AND (probe_cc, probe_asn, toUInt32(toStartOfDay(measurement_start_time))) IN (SELECT arrayJoin({keys:Array(Tuple(String, UInt32, UInt32))}))
GROUP BY ALL
ORDER BY cityHash64(target)
LIMIT {size:UInt16} BY probe_cc, probe_asn, hour
-- Conditions on the sort key are safe to apply before FINAL.
SETTINGS optimize_move_to_prewhere_if_final = 1
