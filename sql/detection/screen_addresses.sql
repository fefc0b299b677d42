-- The addresses on which failures after DNS came in a burst, with the times at which they did, and their services:
-- when each was first seen there, and when it first failed. Those that were known to be blocked are left out.
SELECT probe_cc, address, services, arrayMap(tick -> intDiv(tick, 131072), bursts) AS times
FROM (
    SELECT
        probe_cc, address, groupArray((toString(service_id), first_seen, first_failed)) AS services,
        arrayCompact(arraySort(groupArrayArray(own_ticks))) AS ticks,
        arrayFilter(
            (tick, total) -> tick % 2 = 1 AND tick >= {first:UInt64} * 131072 AND total >= {onset:Int32},
            ticks, arrayCumSumNonNegative(tick -> if(tick % 2 = 1, {surprise:Int32}, -{lapse:Int32}), ticks)
        ) AS bursts
    FROM (
        SELECT
            probe_cc, address, service_id, min(toUInt32(hour) + second) AS first_seen, minIf(toUInt32(hour) + second, vote = 'blocked') AS first_failed,
            groupArray(((toUInt64(hour) + second) * 65536 + content % 65536) * 2 + (vote = 'blocked')) AS own_ticks
        FROM /*{recent}*/ AND NOT is_page AND (vote = 'ok' OR (vote = 'blocked' AND layer != 'dns')) AND cityHash64(probe_cc) + service_id NOT IN (
/*{known}*/
        )
        GROUP BY probe_cc, address, service_id
    )
    GROUP BY probe_cc, address
    HAVING countIf(first_failed > 0) >= {address_sites:UInt8}
)
WHERE notEmpty(bursts)
