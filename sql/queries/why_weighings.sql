-- The last weighing of each of some targets in a range.
SELECT target, hour, kind, symptom, asns, onset, baseline, evidence, threshold, scopes
FROM event_detector_weighings FINAL
WHERE probe_cc = {probe_cc:String} AND day >= toStartOfDay({from:DateTime}) AND day < {to:DateTime}
    AND hour >= {from:DateTime} AND hour < {to:DateTime} AND /*{service}*/ IN {services:Array(String)}
ORDER BY hour DESC, evidence DESC, target
LIMIT 1 BY target
