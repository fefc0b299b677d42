SELECT probe_cc, state
FROM detector_checkpoints FINAL
WHERE (probe_cc, day) IN (
    SELECT code, toDateTime(start, 'UTC') FROM system.one ARRAY JOIN {countries:Array(String)} AS code, {days:Array(UInt32)} AS start
) AND concatWithSeparator('/', toString(probe_cc), toString(toUInt32(day)), basis) IN {names:Array(String)}
