SELECT toUnixTimestamp(b.arrival_hour) AS arrival_hour, object_key, etag, size, location
FROM ledger_batches AS b FINAL
WHERE plan_id = {plan_id:String} AND batch = {batch:UInt16}
ORDER BY arrival_hour, object_key, etag
