-- The decisive votes of some countries' days. The ledger tells which rows are current at a tenth of the cost of FINAL,
-- but a statement that ran twice leaves each of them twice.
votes
PREWHERE probe_cc IN {countries:Array(String)} AND hour >= /*{from}*/ AND hour < {day:UInt32} + 86400 AND /*{where}*/
WHERE vote >= 'ok' AND NOT is_deleted AND cityHash64(hour, row_version + 1) IN (
    SELECT cityHash64(hour, row_version) FROM ledger_votes FINAL WHERE hour >= /*{from}*/ AND hour < {day:UInt32} + 86400
)
