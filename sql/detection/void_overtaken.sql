-- A later attempt that kept the votes of some countries may count on rows that this one has replaced. Its hours are made stale.
INSERT INTO ledger_votes (hour, row_version)
SELECT hour, row_version + 2 FROM ledger_votes FINAL
WHERE /*{in_hours}*/ AND row_version > {version:UInt64} + 1 AND is_partial
