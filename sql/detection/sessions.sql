-- All the votes of some observers' hours on some networks: the named ones, and a few of each hour, picked by hash.
-- Each says whether its target was known to be blocked there at the start of the day.
SELECT
    probe_asn, who AS observer, toUInt32(hour) AS start, min(toUInt32(hour) + second) AS time, min(resolver_asn) AS resolver,
    arraySort(groupUniqArray((target, vote, layer, mechanism, address, (probe_asn, target) IN (
        SELECT probe_asn, target FROM (/*{checkpoint}*/) WHERE end_detected_at IS NULL AND kind != 'network_fault'
    )))) AS findings
FROM (
    SELECT
        probe_asn, hour, second, bitShiftRight(observer, 12) AS who, target, vote, layer, mechanism, address, resolver_asn,
        dense_rank() OVER (PARTITION BY hour ORDER BY who) AS place
    FROM votes
    PREWHERE probe_cc = {probe_cc:String} AND probe_asn IN {asns:Array(UInt32)} AND hour >= {from:DateTime} AND hour < {to:DateTime}
    WHERE NOT is_page AND vote IN ('ok', 'slow', 'blocked') AND
/*{is_current}*/
)
WHERE place <= {each_hour:UInt8} OR (who, toUInt32(hour)) IN {named:Array(Tuple(UInt64, UInt32))}
GROUP BY probe_asn, who, hour
ORDER BY time, who, probe_asn
SETTINGS optimize_use_projections = 0
