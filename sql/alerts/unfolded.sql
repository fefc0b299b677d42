-- The days of a country on which the blocks that are stored are not yet those that were detected.
SELECT day FROM ledger_days FINAL
WHERE probe_cc = {probe_cc:String} AND day >= {from:DateTime} AND day < {to:DateTime}
GROUP BY day
HAVING sumIf(output, step = 'detect') != sumIf(output, step = 'fold') OR countIf(step = 'fold') = 0
