-- Which services contradict a day's checkpoint often enough to be read, on each network and, as AS 0, in each country.
-- A vote is a surprise if it fails where no block is open, or works where one is. In `times`, the others are negated.
-- A retest is the vote that follows a failure: it repeats it, or it lapses.
SELECT
    probe_cc, scope AS probe_asn, groupArrayIf(toString(service_id), is_burst) AS bursts, countIf(is_known) AS n_services,
    groupArrayArray(arrayMap(time -> (time, toString(service_id)), arrayFilter(time -> time > 0, retests))) AS repeats,
    groupArrayArray(arrayMap(time -> -time, arrayFilter(time -> time < 0, retests))) AS lapses
FROM (
    SELECT
        probe_cc, scope, service_id, NOT (is_reached OR is_page) AND abs(times[1]) < {day:UInt32} AS is_known,
        arrayExists(
            (total, time) -> time >= {day:UInt32} AND total >= if(is_reached, {end:Int32}, {onset:Int32}),
            arrayCumSumNonNegative(time -> if(time > 0, {surprise:Int32}, -1), times), times
        ) AS is_burst,
        arrayFilter(
            (time, before) -> NOT (is_reached OR is_page) AND before > 0 AND abs(time) >= {day:UInt32} - {retest:UInt32}
                AND abs(time) - before BETWEEN {apart:UInt32} AND {retest:UInt32},
            times, arrayShiftRight(times, 1)
        ) AS retests
    FROM (
        SELECT probe_cc, scope, service_id, is_reached, is_page, arraySort(time -> (abs(time), time), groupArrayArray(own_times)) AS times
        FROM (
            -- The sum of a service whose pages are many could hide one of them, so each page is summed alone too.
            SELECT probe_cc, service_id, probe_asn, page_id, is_reached, groupArray(if(is_good = is_reached, time, -time)) AS own_times
            FROM (
                WITH reach AS (/*{reach}*/)
                SELECT
                    probe_cc, service_id, probe_asn, page_id, toInt32(hour) + second AS time, vote = 'ok' AS is_good,
                    (cityHash64(probe_cc, probe_asn, target_id) + toInt8(vote) AS place) IN reach OR place + (resolver_asn + 1) * 8 IN reach
                        OR cityHash64(probe_cc, probe_asn, page_id) + toInt8(vote) IN reach AS is_reached
                FROM votes FINAL
                PREWHERE probe_cc IN {countries:Array(String)} AND hour >= {from:DateTime} AND hour < {day:UInt32} + 86400
                WHERE toInt8(vote) >= 3
            )
            GROUP BY probe_cc, service_id, probe_asn, page_id, is_reached
        )
        ARRAY JOIN [probe_asn, 0, probe_asn, 0] AS scope, [false, false, true, true] AS is_page
        GROUP BY probe_cc, scope, service_id, is_reached, is_page, if(is_page, page_id, 0)
    )
)
GROUP BY probe_cc, scope
HAVING scope = 0 OR notEmpty(bursts) OR length(repeats) >= {least_repeats:UInt8}
