-- The start hours that a range of arrivals touched, each with a digest of all its reads, whenever those arrived, and
-- of the exclusions that bear on it.
SELECT toUnixTimestamp(start_hour) AS hour, sum(n_measurements) AS measurements, sum(n_receipts) AS receipts,
    hex(sum(cityHash64(source_id, h.digest)) + max(excluded.digest)) AS digest,
    count() AS reads, countIf(is_dropped) AS dropped_reads
FROM ledger_hours AS h FINAL
LEFT JOIN (
    SELECT toDateTime(arrayJoin(start_hours), 'UTC') AS start_hour, sum(cityHash64(exclusion_id, row_version)) AS digest
    FROM exclusions FINAL GROUP BY start_hour
) AS excluded USING start_hour
WHERE start_hour >= {start_from:DateTime} AND start_hour < {start_to:DateTime}
    AND start_hour IN (SELECT start_hour FROM ledger_hours WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime})
GROUP BY start_hour
ORDER BY start_hour DESC
