-- OONI's table of states: the series that are blocked at the end of each of these days, or ceased to be during it.
INSERT INTO event_detector_cusums (probe_asn, probe_cc, domain, ts, /*{columns}*/, is_blocked, day, row_version)
SELECT probe_asn, probe_cc, target, greatest(toDateTime(wanted, 'UTC'), max(changed_at)), /*{values}*/, max(is_open), wanted, {version:UInt64}
FROM (
    SELECT
        probe_cc, probe_asn, target, day, kind, is_withdrawn, evidence, has_onset, end_detected_at IS NULL AS is_open,
        ifNull(end_detected_at, last_detected_at) - 3600 AS changed_at,
        arrayConcat(
            arrayMap(layer -> concat(layer, '_blocked'), layers),
            if(has(layers, 'dns'), arrayMap(asn -> if(asn = probe_asn, 'dns_isp_blocked', 'dns_other_blocked'), if(empty(resolvers), [probe_asn], resolvers)), [])
        ) AS signals,
        leadInFrame(toUInt32(day), 1, toUInt32(4294967295)) OVER (PARTITION BY block_id ORDER BY day ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING) AS next_day
    FROM event_detector_blocks FINAL
    WHERE probe_cc IN {countries:Array(String)} AND failure = 'blocked' AND day < {to:DateTime}
)
ARRAY JOIN arrayFilter(
    each -> each >= toUInt32(day) AND each < if(is_open, next_day, toUInt32(day) + 1),
    {days:Array(Array(UInt32))}[indexOf({countries:Array(String)}, toString(probe_cc))]
) AS wanted
WHERE NOT is_withdrawn AND kind IN {kinds:Array(String)}
GROUP BY wanted, probe_cc, target, probe_asn
