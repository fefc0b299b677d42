-- How some targets fared in every country on some days, by release. Here a site that is down fails too.
SELECT
    target, probe_cc, software_version,
    toUInt32(toStartOfHour(measurement_start_time)) AS hour,
    uniqExactIf(observer, vote = 'ok') AS ok,
    uniqExactIf(observer, vote != 'ok') AS blocked
FROM (/*{trusted}*/)
WHERE target IN {leading:Array(String)} AND vote != 'unknown'
    AND (target, toUInt32(toStartOfDay(measurement_start_time))) IN (SELECT arrayJoin({keys:Array(Tuple(String, UInt32))}))
GROUP BY ALL
-- Conditions on the sort key are safe to apply before FINAL.
SETTINGS optimize_move_to_prewhere_if_final = 1
