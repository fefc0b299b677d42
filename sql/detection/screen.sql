-- When each service contradicts a day's checkpoint often enough to be read: on a network or, as AS 0, in a country.
-- A stray is a failure of a service that is known to be blocked, on a network where it has not been seen to work. That is
-- no news, so only its own series is read. For the other services it gives the hours in which failures often repeated one.
SELECT
    probe_cc, scope AS probe_asn, toString(cityHash64(probe_cc) + scope) AS scope_id,
    groupArrayArray(arrayMap(time -> (time, toString(service_id)), arrayFilter(
        (time, total) -> time >= since AND total >= bar, surprises, arrayCumSumNonNegative(time -> if(time > 0, {surprise:Int32}, -1), surprises)
    ))) AS bursts,
    groupArrayArrayIf(arrayMap(time -> (time, toString(service_id)), arrayFilter(time -> time >= since, surprises)), is_known AND level = 2) AS strays,
    mapKeys(mapFilter((hour, sum) -> sum >= 0, sumMapIf(mapFromArrays(
        arrayMap(index -> surprises[index] - surprises[index] % 3600, arrayFilter((index, time) -> time >= since, arrayEnumerate(surprises), surprises) AS failures),
        arrayMap(index -> if(surprises[index - 1] >= {eve:UInt32}, {failures_per_repeat:Int32} - 1, -1), failures)
    ), NOT (is_reached OR is_known OR level = 3)))) AS repeating
FROM (
    SELECT
        probe_cc, scope, service_id, level, is_reached, is_known,
        transform(probe_cc, {countries:Array(String)}, {since:Array(UInt32)}, toUInt32(0)) AS since,
        if(is_reached, {end:Int32}, transform(probe_cc, {countries:Array(String)}, {onsets:Array(Int32)}, toInt32(0))) AS bar,
        -- For each vote in order: its time if it is a surprise, else zero. Strays do not count in the country.
        arrayMap((time, content, is_surprise) -> time * is_surprise, arrayCompact(arraySort(arrayFilter(
            (vote, asn) -> NOT (is_known AND level = 1 AND vote.3) OR has(worked, asn), votes, asns
        )))) AS surprises
    FROM (
        SELECT
            any(probe_cc) AS probe_cc, any(service_id) AS service_id, any(is_reached) AS is_reached, any(level) AS level,
            any(if(level = 1, 0, probe_asn)) AS scope, any(of_service IN {known:Array(UInt64)} AND NOT is_reached) AS is_known,
            arrayZip(groupArray(time), groupArray(content), groupArray(is_surprise)) AS votes, groupArray(probe_asn) AS asns,
            groupUniqArrayIf(probe_asn, level = 1 AND of_service IN {known:Array(UInt64)} AND NOT is_surprise AND time < {day:UInt32}) AS worked
        FROM (/*{all}*/) ARRAY JOIN keys AS key, [1, 2, 3] AS level
        WHERE key IN {series:Array(UInt64)}
        GROUP BY key
    )
)
GROUP BY probe_cc, scope
HAVING notEmpty(bursts) OR notEmpty(strays) OR notEmpty(repeating)
-- The projection cannot serve. Conditions in one step, and blocks that stay large after them, each save a tenth of the time.
SETTINGS prefer_column_name_to_alias = 1, optimize_use_projections = 0, enable_multiple_prewhere_read_steps = 0, preferred_block_size_bytes = 0
