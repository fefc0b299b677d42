SELECT d.* EXCEPT step REPLACE (toUInt32(d.day) AS day)
FROM ledger_days AS d FINAL
WHERE step = 'detect' AND d.day >= {from:DateTime} AND d.day < {to:DateTime} AND ({all:Bool} OR probe_cc IN {countries:Array(String)})
