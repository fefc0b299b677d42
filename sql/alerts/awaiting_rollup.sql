-- The days of a country on which the blocks that are stored are not yet those that were detected.
SELECT day FROM ledger_days FINAL
WHERE probe_cc = {probe_cc:String} AND day >= {from:DateTime} AND day < {to:DateTime}
GROUP BY day
HAVING NOT endsWith(maxIf(digest, step = 'fold'), concat('/', toString(maxIf(sequence, step = 'detect'))))
