SELECT
    (SELECT max(hour) FROM ledger_votes WHERE n_votes > 0 AND hour <= now()) AS newest_hour,
    (
        SELECT count() FROM analysis_web_measurement FINAL
        WHERE row_version = 0 AND probe_cc = {probe_cc:String} AND measurement_start_time >= {since:DateTime} AND measurement_start_time < {until:DateTime}
    ) AS imported_rows
