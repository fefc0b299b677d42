-- All the votes of some observers' hours on some networks: the named ones, and a few of each hour, picked by hash.
-- Each says whether its target was known to be blocked there at the start of the day.
WITH around AS (
    SELECT probe_asn, hour, second, bitShiftRight(observer, 12) AS who, target, vote, layer, mechanism, address, resolver_asn
    FROM votes
    PREWHERE probe_cc = {probe_cc:String} AND probe_asn IN {asns:Array(UInt32)} AND hour >= {from:DateTime} AND hour < {to:DateTime}
    WHERE NOT is_page AND vote IN ('ok', 'slow', 'blocked') AND
/*{is_current}*/
)
SELECT
    probe_asn, who AS observer, toUInt32(hour) AS start, min(toUInt32(hour) + second) AS time, min(resolver_asn) AS resolver,
    arraySort(groupUniqArray((target, vote, layer, mechanism, address, (probe_asn, target) IN (
        SELECT probe_asn, target FROM (/*{checkpoint}*/) WHERE end_detected_at IS NULL AND kind != 'network_fault'
    )))) AS findings
FROM around
WHERE (who, toUInt32(hour)) IN {named:Array(Tuple(UInt64, UInt32))}
    OR (who, hour) IN (SELECT DISTINCT who, hour FROM around ORDER BY hour, who LIMIT {each_hour:UInt8} BY hour)
GROUP BY probe_asn, who, hour
ORDER BY time, who, probe_asn
