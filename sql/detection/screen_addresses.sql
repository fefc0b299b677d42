-- The addresses on which failures after DNS came in a burst, with the times at which they did, and their services:
-- when each was first seen there, and when it first failed. Those that were known to be blocked are left out.
SELECT probe_cc, address, services, times
FROM (
    SELECT
        probe_cc, address, groupArray((toString(service_id), first_seen, first_failed)) AS services,
        arrayCompact(arraySort(groupArrayArray(own_votes))) AS votes,
        arrayFilter(
            (time, failed, total) -> failed AND time >= {first:UInt32} AND total >= {onset:Int32},
            votes.1, votes.3, arrayCumSumNonNegative(failed -> if(failed, {surprise:Int32}, -{lapse:Int32}), votes.3)
        ) AS times
    FROM (
        SELECT
            probe_cc, address, service_id, min(toUInt32(hour) + second) AS first_seen, minIf(toUInt32(hour) + second, vote = 'blocked') AS first_failed,
            arrayZip(groupArray(toUInt32(hour) + second), groupArray(content), groupArray(vote = 'blocked')) AS own_votes
        FROM /*{recent}*/ AND NOT is_page AND (vote = 'ok' OR (vote = 'blocked' AND layer != 'dns'))
        GROUP BY probe_cc, address, service_id
    )
    GROUP BY probe_cc, address
    HAVING countIf(first_failed > 0) >= {address_sites:UInt8}
)
WHERE notEmpty(times)
SETTINGS optimize_use_projections = 0
