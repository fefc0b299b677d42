-- The days that have been detected since they were last rolled up. `terms` names the parameters and the test lists.
SELECT probe_cc, toUInt32(l.day) AS day, concat({terms:String}, '/', toString(maxIf(sequence, step = 'detect'))) AS due
FROM ledger_days AS l FINAL
GROUP BY probe_cc, l.day
HAVING countIf(step = 'detect') > 0 AND ({everything:Bool} OR due != maxIf(digest, step = 'fold'))
