SELECT toUInt32(max(hour)) AS newest FROM ledger_votes FINAL WHERE n_sources > 0 AND hour <= now()
