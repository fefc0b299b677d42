-- Has all days of some countries folded again, since a series has a row on each day on which it is blocked.
INSERT INTO ledger_days (step, probe_cc, day, status, row_version)
SELECT step, probe_cc, day, 'started', {version:UInt64}
FROM ledger_days FINAL
WHERE step = 'fold' AND probe_cc IN {countries:Array(String)}
