SELECT probe_cc, sum(n) AS total FROM (
/*{judgments}*/
) WHERE is_counted GROUP BY probe_cc
