SELECT arrayJoin(mapKeys(failures)) AS probe_cc, toUInt32(v.hour) AS hour, toUInt32(toStartOfDay(v.hour)) AS day
FROM ledger_votes AS v FINAL
WHERE v.hour >= {from:DateTime} AND v.hour < {to:DateTime}
