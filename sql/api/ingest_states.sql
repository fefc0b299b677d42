-- A damaged object counts as failed here, since an operator should look at it.
SELECT toUnixTimestamp(arrival_hour) AS hour, multiIf(max(has_failed), 'failed', min(is_read), 'done', 'stale') AS state
FROM (
    SELECT arrival_hour, is_done AS is_read, is_bad AND NOT is_done AS has_failed
    FROM ledger_objects FINAL
    LEFT JOIN (
        SELECT object_key, etag, max(status = 'done') AS is_done, max(status IN ('failed', 'damaged')) AS is_bad
        FROM ledger_ingests FINAL
        WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}
        GROUP BY object_key, etag
    ) AS reads USING (object_key, etag)
    WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}
    UNION ALL
    -- A file whose name tells no hour is listed under none, so its measurements tell.
    SELECT DISTINCT arrival_hour, 1, 0 FROM ledger_hours FINAL
    WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime} AND n_measurements > 0
)
GROUP BY hour
