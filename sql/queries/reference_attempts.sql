SELECT
    reference_set AS set, maxIfOrNull(checked_at, outcome IN ('updated', 'unchanged')) AS confirmed_at,
    argMax(outcome, checked_at) AS last_outcome, argMax(detail, checked_at) AS last_detail
FROM reference_checks FINAL
GROUP BY reference_set
