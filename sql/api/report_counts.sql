SELECT n_distinct, n_set_aside
FROM (SELECT sumIf(n, verdict != '') AS n_distinct FROM (
/*{measurements}*/
)) AS judged
CROSS JOIN (SELECT sumIf(n, NOT is_counted) AS n_set_aside FROM (
/*{judgments}*/
)) AS left_out
