INSERT INTO event_detector_cusums
SELECT t.* REPLACE (t.row_version + 1 AS row_version, 1 AS is_deleted)
FROM event_detector_cusums AS t FINAL
WHERE toUInt32(t.day) IN {days:Array(UInt32)} AND t.day >= {from:DateTime} AND (t.probe_cc, toUInt32(t.day)) IN {units:Array(Tuple(String, UInt32))}
    AND t.row_version + 1 < {version:UInt64} AND /*{changed}*/
