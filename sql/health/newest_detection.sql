-- A row version is the time at which its step began.
SELECT intDiv(max(row_version), 1000000) AS time
FROM (
    SELECT row_version FROM ledger_days FINAL WHERE step = 'detect' AND status = 'done' AND day >= toStartOfDay({from:DateTime})
    UNION ALL
    -- An hour without a vote leaves no day to detect.
    SELECT row_version FROM ledger_votes FINAL WHERE digest != '' AND n_votes = 0 AND hour >= toStartOfDay({from:DateTime})
)
