SELECT DISTINCT toUnixTimestamp(start_hour) AS hour FROM ledger_hours FINAL
WHERE start_hour >= {from:DateTime} AND start_hour < {to:DateTime} AND is_dropped
