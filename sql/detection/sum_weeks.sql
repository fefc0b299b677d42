-- The counts of some blocks over all their weeks.
SELECT
    block_id, sum(n_measurements) AS n_measurements, sum(n_blocked) AS n_blocked, sum(n_failed) AS n_failed,
    uniqExactArray(observers) AS n_observers, sum(n_before) AS n_before, sum(n_failed_before) AS n_failed_before,
    max(last_blocked_at) AS last_blocked_at, max(last_measured_at) AS last_measured_at,
    argMaxIf(witness_before, week, witness_before != '') AS witness_before,
    argMinIf(witness_after, rank_after, witness_after != '') AS witness_after,
    arrayFlatten(arraySort((own, time) -> time, groupArray(mechanisms), groupArray(week))) AS mechanisms
FROM (SELECT * FROM /*{counted}*/ LIMIT 1 BY block_id, week)
GROUP BY block_id
SETTINGS prefer_column_name_to_alias = 1
