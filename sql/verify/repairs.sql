SELECT toUnixTimestamp(unit) AS time, digest AS detached, error AS losses FROM ledger_steps FINAL WHERE step = 'verify' ORDER BY unit DESC
