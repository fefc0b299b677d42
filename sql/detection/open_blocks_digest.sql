-- The digest of the blocks that are open in each country at the start of a day.
SELECT probe_cc, sum(open_change) AS digest FROM ledger_days FINAL
WHERE step = 'detect' AND day < {from:DateTime}
GROUP BY probe_cc
