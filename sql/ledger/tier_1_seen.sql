(
    -- What a replica shows of tier 1 in some hours, beside what the receipts name. Tombstones count, as old receipts stay.
    SELECT
        uniqExact(read_id, entry) AS receipts,
        uniqExactIf(measurement_id, n_web > 0) AS named_web,
        uniqExactIf(measurement_id, n_control > 0) AS named_control,
        (SELECT uniqExact(measurement_id) FROM obs_web WHERE /*{in_hours}*/ AND row_version > 1) AS web,
        (SELECT uniqExact(measurement_id) FROM obs_web_ctrl WHERE /*{in_hours}*/ AND row_version > 1) AS control
    FROM ledger_receipts
    WHERE /*{in_hours}*/ AND arrival_hour IN (
        SELECT arrayJoin([arrival_hour, toDateTime(0, 'UTC')]) FROM ledger_hours WHERE start_hour IN {hours:Array(UInt32)}
    )
)
