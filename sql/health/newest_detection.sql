-- A row version is the time at which its step began.
SELECT intDiv(max(row_version), 1000000) AS time FROM ledger_steps FINAL
WHERE step = 'detect' AND status = 'done' AND unit >= toStartOfDay({from:DateTime})
