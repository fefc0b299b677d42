SELECT sum(judgments.n) AS n FROM (
/*{judgments}*/
) AS judgments WHERE is_counted
