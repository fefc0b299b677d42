-- The reads of objects that arrived in a range, and of those whose keys give no time if that is asked for.
SELECT
    object_key, etag, filter, status, row_version, n_read, n_ingested, n_unsupported, n_filtered, n_rejected, n_observations,
    arrayMap(hour -> toUnixTimestamp(hour), i.start_hours) AS start_hours
FROM ledger_ingests AS i FINAL
WHERE ((arrival_hour >= {from:UInt32} AND arrival_hour <= {last:UInt32}) OR ({unkeyed:Bool} AND arrival_hour = 0))
    AND ({plan_id:String} = '' OR object_key IN (
        SELECT object_key FROM ledger_batches WHERE plan_id = {plan_id:String} AND batch = {batch:UInt16}
    ))
