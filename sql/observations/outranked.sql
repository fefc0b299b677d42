-- Measurements that these reads gave again with a lower rank than the stored copy has, as happens after a change to
-- `copyOf`. A tombstone for the stored rows would also hide the new ones, so the stored rows are kept.
SELECT measurement_start_time, measurement_id FROM measurements FINAL
WHERE toStartOfHour(measurement_start_time) IN {hours:Array(UInt32)} AND source_id IN {sources:Array(String)}
    AND row_version % bitShiftLeft(toUInt128(1), 53) < {version:UInt64}
    AND (measurement_start_time, measurement_id) IN (
        SELECT measurement_start_time, measurement_id FROM ledger_receipts
        WHERE arrival_hour IN {arrivals:Array(UInt32)} AND read_id IN {reads:Array(String)} AND read_version = {version:UInt64}
    )
