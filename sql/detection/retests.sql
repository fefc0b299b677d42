-- A retest is the vote after a failure: it repeats it, or lapses. These are those of some networks or, as AS 0, countries.
SELECT
    probe_cc, scope AS probe_asn,
    groupArrayArray(arrayMap(tick -> (intDiv(tick, 131072), toString(service_id)), arrayFilter(tick -> tick % 2 = 1, retests))) AS repeats,
    groupArrayArray(arrayMap(tick -> intDiv(tick, 131072), arrayFilter(tick -> tick % 2 = 0, retests))) AS lapses
FROM (
    SELECT
        probe_cc, scope, service_id, arrayCompact(arraySort(groupArray(tick))) AS ticks,
        arrayFilter((tick, before) -> before % 2 = 1 AND tick - before >= {apart:UInt64} * 131072, ticks, arrayShiftRight(ticks, 1)) AS retests
    FROM (/*{recent}*/) ARRAY JOIN [0, probe_asn] AS scope
    WHERE NOT is_reached AND cityHash64(probe_cc) + scope IN (/*{scopes}*/) AND of_service NOT IN (
/*{known}*/
    )
    GROUP BY probe_cc, scope, service_id
    HAVING max(tick % 2) = 1
)
GROUP BY probe_cc, scope
HAVING length(repeats) >= {least_repeats:UInt8}
