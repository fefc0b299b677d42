-- When each service contradicts a day's checkpoint often enough to be read: on a network or, as AS 0, in a country.
-- A stray is a failure of a service that is known to be blocked, on a network where it has not been seen to work. That is
-- no news, so only its own series is read. For the other services it gives the hours in which failures often repeated one.
SELECT
    probe_cc, scope AS probe_asn,
    groupArrayArray(arrayMap(time -> (time, toString(service_id)), burst_times)) AS bursts,
    groupArrayArray(arrayMap(time -> (time, toString(service_id)), stray_times)) AS strays,
    mapKeys(mapFilter((hour, sum) -> sum >= 0, sumMap(mapFromArrays(failure_hours, weights)))) AS repeating
FROM (
    SELECT
        probe_cc, scope, service_id,
        arrayFilter((time, total) -> time >= since AND total >= bar, times, arrayCumSumNonNegative(time -> if(time > 0, {surprise:Int32}, -1), times)) AS burst_times,
        arrayFilter(time -> time >= since, if(is_known AND level = 2, times, [])) AS stray_times,
        arrayMap(index -> times[index] - times[index] % 3600, failures) AS failure_hours,
        arrayMap(index -> if(times[index - 1] >= {eve:UInt32}, {failures_per_repeat:Int32} - 1, -1), failures) AS weights
    FROM (
        SELECT
            probe_cc, scope, service_id, level, is_known, since, bar,
            arrayMap(tick -> toUInt32(intDiv(tick, 131072) * (tick % 2)), arrayCompact(arraySort(
                arrayFilter((tick, asn) -> NOT has_strays OR tick % 2 = 0 OR has(worked, asn), ticks, asns)
            ))) AS times,
            arrayFilter((index, time) -> time >= since AND NOT (is_reached OR is_known OR level = 3), arrayEnumerate(times), times) AS failures
        FROM (
            SELECT
                *, is_known AND level = 1 AS has_strays,
                arrayDistinct(arrayFilter((asn, tick) -> has_strays AND tick % 2 = 0 AND tick < {day:UInt64} * 131072, asns, ticks)) AS worked
            FROM (
                SELECT
                    any(probe_cc) AS probe_cc, any(service_id) AS service_id, any(is_reached) AS is_reached, any(level) AS level,
                    any(if(level = 1, 0, probe_asn)) AS scope, groupArray(tick) AS ticks, groupArray(probe_asn) AS asns,
                    transform(any(probe_cc), {countries:Array(String)}, {since:Array(UInt32)}, toUInt32(0)) AS since,
                    if(any(is_reached), {end:Int32}, transform(any(probe_cc), {countries:Array(String)}, {onsets:Array(Int32)}, toInt32(0))) AS bar,
                    NOT any(is_reached) AND any(of_service) IN (
/*{known}*/
                    ) AS is_known
                FROM (/*{all}*/) ARRAY JOIN keys AS key, [1, 2, 3] AS level
                WHERE key IN (/*{surprised}*/)
                GROUP BY key
            )
        )
    )
)
GROUP BY probe_cc, scope
HAVING notEmpty(bursts) OR notEmpty(strays) OR notEmpty(repeating)
SETTINGS prefer_column_name_to_alias = 1
