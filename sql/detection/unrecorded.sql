-- The units that hold rows, though the ledger knows of no attempt: after a loss or, if asked for, the first release's.
SELECT DISTINCT unit AS probe_cc, toUInt32(written_on) AS day
FROM (
    SELECT if(is_shutdown, '', toString(probe_cc)) AS unit, day AS written_on, row_version FROM event_detector_blocks
    UNION ALL
    SELECT if(block_type = 'shutdown', '', toString(probe_cc)), day, row_version FROM event_detector_changepoints
    UNION ALL
    SELECT toString(probe_cc), day, row_version FROM event_detector_cusums
)
WHERE written_on >= {from:DateTime} AND written_on < {to:DateTime}
    AND ({with_first_release:Bool} OR intDiv(row_version, 1000000) >= (/*{upgraded_at}*/))
    AND (unit, written_on) NOT IN (SELECT toString(probe_cc), day FROM ledger_days WHERE step = 'detect')
SETTINGS prefer_column_name_to_alias = 1
