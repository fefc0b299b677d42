-- Receipts list every measurement of an object, including copies. Retention drops them, so `measurements` is searched too.
INSERT INTO exclusions (exclusion_id, subject, value, probe_cc, since, until, measurement_ids, start_hours, reason, excluded_at, row_version)
SELECT
    {exclusion_id:String}, 'object', {value:String}, '', toUInt32(min(measurement_start_time)), toUInt32(max(measurement_start_time)) + 1,
    arraySort(groupUniqArray(measurement_id)), arraySort(groupUniqArray(toUInt32(toStartOfHour(measurement_start_time)))),
    {reason:String}, {excluded_at:DateTime}, {row_version:UInt64}
FROM (
    SELECT measurement_id, measurement_start_time FROM ledger_receipts FINAL
    WHERE (arrival_hour, read_id) IN (SELECT arrival_hour, read_id FROM ledger_ingests WHERE object_key = {value:String})
    UNION ALL
    SELECT measurement_id, measurement_start_time FROM measurements FINAL
    WHERE toStartOfHour(measurement_start_time) IN (SELECT arrayJoin(start_hours) FROM ledger_ingests WHERE object_key = {value:String})
        AND source_id IN {source_ids:Array(String)}
)
WHERE measurement_id != '' AND measurement_start_time >= {since:DateTime} AND measurement_start_time < {until:DateTime}
    -- An uploader may have put others' measurements among their own. What had arrived before is not this object's.
    AND measurement_id NOT IN (
        SELECT measurement_id FROM ledger_receipts
        WHERE arrival_hour > 0 AND arrival_hour < (SELECT max(arrival_hour) FROM ledger_ingests WHERE object_key = {value:String})
            AND arrival_hour IN (
                SELECT arrival_hour FROM ledger_hours
                WHERE start_hour IN (SELECT arrayJoin(start_hours) FROM ledger_ingests WHERE object_key = {value:String})
            )
    )
HAVING count() > 0
