SELECT toUInt32(hour) AS start, arrayJoin(mapKeys(failures)) AS probe_cc FROM ledger_votes FINAL
WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
