SELECT intDiv(row_version, 1000000) AS time, detached, losses FROM ledger_repairs FINAL ORDER BY row_version DESC
