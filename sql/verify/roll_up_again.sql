-- Has all days of some countries rolled up again, since an event's blocks may lie on any of them.
INSERT INTO ledger_days (step, probe_cc, day, status, row_version)
SELECT step, probe_cc, day, 'started', {version:UInt64}
FROM ledger_days FINAL
WHERE step = 'fold' AND probe_cc IN {countries:Array(String)}
