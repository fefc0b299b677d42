-- The latest attempt on each country's days in a range, and the sum of the outputs of its days before the range.
SELECT
    probe_cc, sumIf(output, day < {from:DateTime}) AS basis, countIf(day < {from:DateTime}) AS n_earlier,
    groupArrayIf((toUInt32(day), toString(status), digest, output), day >= {from:DateTime}) AS days
FROM ledger_days FINAL
WHERE step = 'detect' AND day < {to:DateTime} AND ({all:Bool} OR probe_cc IN {countries:Array(String)})
GROUP BY probe_cc
