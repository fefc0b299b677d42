-- The days that have been detected since they were last rolled up. `terms` names the parameters and the test lists.
SELECT toString(probe_cc) AS code, toUInt32(day) AS start, concat({terms:String}, '/', toString(maxIf(sequence, step = 'detect'))) AS due
FROM ledger_days FINAL
GROUP BY probe_cc, day
HAVING countIf(step = 'detect') > 0 AND ({everything:Bool} OR due != maxIf(digest, step = 'fold'))
