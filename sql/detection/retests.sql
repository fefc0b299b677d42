-- A retest is the vote after a failure: it repeats it, or lapses. These are those of some networks or, as AS 0, countries.
SELECT
    probe_cc, scope AS probe_asn,
    groupArrayArray(arrayMap(time -> (time, toString(service_id)), arrayFilter((time, failed) -> failed, retests.1, retests.3))) AS repeats,
    groupArrayArray(arrayFilter((time, failed) -> NOT failed, retests.1, retests.3)) AS lapses
FROM (
    SELECT
        probe_cc, scope, service_id, arrayCompact(arraySort(arrayZip(groupArray(time), groupArray(content), groupArray(is_surprise)))) AS votes,
        arrayFilter(
            (vote, gap, follows_failure) -> follows_failure AND gap >= {apart:UInt32}, votes, arrayDifference(votes.1), arrayShiftRight(votes.3, 1)
        ) AS retests
    FROM (/*{recent}*/) ARRAY JOIN [0, probe_asn] AS scope
    WHERE NOT is_reached AND cityHash64(probe_cc) + scope IN {scopes:Array(UInt64)}
    GROUP BY probe_cc, scope, service_id
    HAVING max(is_surprise)
)
GROUP BY probe_cc, scope
HAVING length(repeats) >= {least_repeats:UInt8}
SETTINGS optimize_use_projections = 0
