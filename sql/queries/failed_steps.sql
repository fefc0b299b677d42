SELECT step, unit, left(error, 500) AS error FROM ledger_steps FINAL WHERE status = 'failed' ORDER BY unit DESC, step LIMIT {limit:UInt32}
