SELECT source_id AS read_id, count() AS n_hours, sumIf(n_measurements, is_dropped) AS n_dropped FROM ledger_hours FINAL
WHERE start_hour IN {hours:Array(UInt32)} AND source_id IN {reads:Array(String)}
GROUP BY source_id
