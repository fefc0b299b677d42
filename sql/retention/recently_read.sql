SELECT DISTINCT toUnixTimestamp(start_hour) AS hour FROM ledger_hours
WHERE start_hour < {before:DateTime} AND row_version >= {from:UInt64} * 1000000 AND row_version < {to:UInt64} * 1000000
