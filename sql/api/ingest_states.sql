-- A damaged object counts as failed here, since an operator should look at it.
SELECT
    toUnixTimestamp(arrival_hour) AS hour,
    multiIf(countIf(is_bad AND NOT is_done) > 0, 'failed', countIf(NOT is_done) > 0, 'stale', 'done') AS state
FROM ledger_objects FINAL
LEFT JOIN (
    SELECT object_key, etag, max(status = 'done') AS is_done, max(status IN ('failed', 'damaged')) AS is_bad
    FROM ledger_ingests FINAL
    WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}
    GROUP BY object_key, etag
) AS reads USING (object_key, etag)
WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}
GROUP BY hour
