-- For each hour that was listed in full: for which countries, and which have an object that is not read to its end.
SELECT hour, listed, pending
FROM (
    SELECT toUInt32(arrival_hour) AS hour, arraySort(groupUniqArray(toString(probe_cc))) AS listed
    FROM ledger_listings
    WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime} AND test_name IN ('', 'web_connectivity', 'webconnectivity')
    GROUP BY hour
) AS listings
LEFT JOIN (
    SELECT toUInt32(arrival_hour) AS hour, arraySort(groupUniqArray(toString(probe_cc))) AS pending
    FROM ledger_objects FINAL
    WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}
        AND cityHash64(object_key, etag) NOT IN (
            SELECT cityHash64(object_key, etag) FROM ledger_ingests FINAL
            WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime} AND status = 'done'
        )
    GROUP BY hour
) AS objects USING hour
ORDER BY hour
