SELECT concatWithSeparator('/', toString(probe_cc), toString(toUInt32(day)), basis) AS name
FROM detector_checkpoints FINAL
WHERE probe_cc IN {countries:Array(String)}
