-- For each day or month, a digest of the flags and exclusions that bear on it.
SELECT toDateTime(/*{start_of}*/(hour), 'UTC') AS start, sum(part) AS digest
FROM (
    SELECT start_hour AS hour, cityHash64(measurement_ids) AS part FROM faulty_measurements FINAL WHERE is_excluded
    UNION ALL
    SELECT toDateTime(arrayJoin(start_hours), 'UTC'), cityHash64(exclusion_id, row_version) FROM exclusions FINAL
)
WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
GROUP BY start
