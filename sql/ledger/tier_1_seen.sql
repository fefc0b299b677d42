(
    -- The receipts of some hours, and the measurements that they name. Tombstones count, since old receipts stay.
    SELECT uniqExact(read_id, entry) AS receipts, /*{tables}*/ AS has_all
    FROM ledger_receipts
    WHERE /*{in_hours}*/ AND arrival_hour IN (
        SELECT arrayJoin([arrival_hour, toDateTime(0, 'UTC')]) FROM ledger_hours WHERE start_hour IN {hours:Array(UInt32)}
    )
)
