-- Makes days stale as a crash in mid-day would: those of one country, or of all.
INSERT INTO ledger_days
SELECT * REPLACE ('started' AS status, {version:UInt64} AS row_version)
FROM ledger_days FINAL
WHERE step = 'detect' AND day >= {from:DateTime} AND ({all:Bool} OR probe_cc = {probe_cc:String})
