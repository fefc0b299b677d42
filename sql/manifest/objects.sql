-- The reads that a country's results may depend on: all of its own, and those of other countries in a range. Its own
-- come first, the nearest to the period first. If a key was overwritten, only the last version can be fetched again.
SELECT
    object_key, etag, sha256, size, filter, snapshots, startsWith(location, 's3://') AS is_archived, count() OVER () AS n_all,
    -- A key that names no country may hold this one, if it has votes in one of the object's hours.
    country = {probe_cc:String} OR (country = '' AND arrayExists(
        start -> start IN (SELECT hour FROM ledger_votes WHERE has(countries, {probe_cc:String})), start_hours
    )) AS is_own
FROM (
    SELECT arrival_hour, object_key, etag, sha256, size, filter, snapshots, start_hours FROM ledger_ingests FINAL
    WHERE status != 'failed' AND notEmpty(start_hours)
) AS reads
JOIN (
    SELECT object_key, etag, location, probe_cc AS country FROM ledger_objects FINAL
    WHERE probe_cc IN ('', {probe_cc:String}) OR (arrival_hour >= {since:DateTime} AND arrival_hour < {until:DateTime})
) AS listed USING (object_key, etag)
WHERE is_own OR arrayExists(hour -> hour >= {since:DateTime} AND hour < {until:DateTime}, start_hours)
ORDER BY is_own DESC, arrayMin(hour -> greatest(toInt64({from:DateTime}) - toInt64(hour), toInt64(hour) - toInt64({to:DateTime}), 0), start_hours), object_key, filter
LIMIT {limit:UInt32}
