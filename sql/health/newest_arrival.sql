SELECT toUnixTimestamp(max(arrival_hour)) AS time FROM ledger_hours FINAL
WHERE n_measurements > 0 AND arrival_hour <= {now:DateTime}
