-- Hours since the schedule first fired that were never listed in full, or that hold a listed object that is not read.
WITH (SELECT if(count() = 0, toUInt32({to:DateTime}), toUInt32(min(arrival_hour))) FROM ledger_schedule) AS first
SELECT arrayJoin(range(assumeNotNull(first), toUInt32({to:DateTime}), 3600)) AS hour
WHERE hour NOT IN (SELECT toUInt32(arrival_hour) FROM ledger_listings WHERE probe_cc = '' AND test_name = '')
    OR hour IN (
        SELECT toUInt32(arrival_hour) FROM ledger_objects FINAL
        WHERE arrival_hour >= {to:DateTime} - INTERVAL 30 DAY AND (object_key, etag) NOT IN (
            SELECT object_key, etag FROM ledger_ingests FINAL
            WHERE arrival_hour >= {to:DateTime} - INTERVAL 30 DAY AND status IN ('done', 'damaged')
        )
    )
ORDER BY hour DESC
LIMIT {limit:UInt32}
