-- Which services contradict a day's checkpoint often enough to be read, on each network and, as AS 0, in each country.
-- Only series with a surprise since the day before are summed. A retest is the vote after a failure: it repeats it, or lapses.
SELECT
    probe_cc, scope AS probe_asn, groupArrayIf(toString(service_id), is_burst) AS bursts,
    groupArrayArray(arrayMap(tick -> (intDiv(tick, 131072), toString(service_id)), arrayFilter(tick -> tick % 2 = 1, retests))) AS repeats,
    groupArrayArray(arrayMap(tick -> intDiv(tick, 131072), arrayFilter(tick -> tick % 2 = 0, retests))) AS lapses
FROM (
    SELECT
        probe_cc, scope, service_id,
        arrayExists(
            (total, tick) -> tick >= {day:UInt64} * 131072 AND tick % 2 = 1 AND total >= if(is_reached, {end:Int32}, {onset:Int32}),
            arrayCumSumNonNegative(tick -> if(tick % 2 = 1, {surprise:Int32}, -1), ticks), ticks
        ) AS is_burst,
        arrayFilter(
            (tick, before) -> before % 2 = 1 AND before >= {eve:UInt64} * 131072 AND tick - before >= {apart:UInt64} * 131072,
            if(is_reached OR level = 3, [], ticks) AS own, arrayShiftRight(own, 1)
        ) AS retests
    FROM (
        SELECT
            any(probe_cc) AS probe_cc, any(service_id) AS service_id, any(is_reached) AS is_reached, any(level) AS level,
            any(if(level = 1, 0, asn)) AS scope,
            -- A sum that began before so many earlier votes has long since passed or died.
            arrayCompact(arraySort(arrayConcat(
                groupArrayIf(tick, tick >= {eve:UInt64} * 131072),
                arraySlice(arrayCompact(arraySort(groupArrayIf(tick, tick < {eve:UInt64} * 131072))), -{earlier_votes:Int32})
            ))) AS ticks
        FROM (
            SELECT probe_cc, service_id, probe_asn AS asn, is_reached, tick, key, level
            FROM (/*{all}*/) ARRAY JOIN keys AS key, [1, 2, 3] AS level
            WHERE key IN (SELECT arrayJoin(keys) FROM (/*{recent}*/) WHERE tick % 2 = 1)
        )
        GROUP BY key
    )
)
GROUP BY probe_cc, scope
HAVING notEmpty(bursts) OR length(repeats) >= {least_repeats:UInt8}
SETTINGS prefer_column_name_to_alias = 1
