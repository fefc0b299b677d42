SELECT count() AS `distinct`, minOrNull(measurement_start_time) AS first_started_at, maxOrNull(measurement_start_time) AS last_started_at
FROM measurements FINAL
