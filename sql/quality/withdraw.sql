-- Tombstones for the faults that the newest attempt on their hour did not find again. A tombstone ranks just below that
-- attempt's rows, so it cannot hide one that this replica has yet to see.
INSERT INTO faulty_measurements (uid, start_hour, row_version, is_deleted)
SELECT f.uid, f.start_hour, newest.version - 1, 1
FROM faulty_measurements AS f FINAL
JOIN (
    SELECT unit, max(row_version) AS version FROM ledger_steps
    WHERE step = 'quality' AND toUInt32(unit) IN {hours:Array(UInt32)} AND (status = 'done' OR row_version = {version:UInt64})
    GROUP BY unit
) AS newest ON newest.unit = f.start_hour
WHERE toUInt32(f.start_hour) IN {hours:Array(UInt32)} AND f.row_version < newest.version
