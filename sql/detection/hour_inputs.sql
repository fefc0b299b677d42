-- Versions count too, so that an hour that was packed while it was being rewritten is packed again, whatever came of it.
SELECT toUInt32(start) AS hour, hex(sum(part)) AS digest, max(of_survey) AS is_surveyed
FROM (
    SELECT unit AS start, cityHash64(s.digest, row_version) AS part, true AS of_survey FROM ledger_steps AS s FINAL
    WHERE step = 'survey' AND unit >= {from:DateTime} AND unit < {to:DateTime}
    UNION ALL
    SELECT start_hour, cityHash64(toString(uid), row_version), false FROM faulty_measurements FINAL
    WHERE is_excluded AND start_hour >= {from:DateTime} AND start_hour < {to:DateTime}
)
GROUP BY start
