-- The measurements of a table, in a range of start times, that some of the exclusions in force set aside.
WITH chosen AS (
    SELECT * FROM exclusions FINAL
    WHERE withdrawn_at IS NULL AND since < {to:DateTime} AND until > {from:DateTime} AND /*{which}*/
)
SELECT arrayJoin(measurement_ids) AS measurement_id FROM chosen
UNION ALL
SELECT m.measurement_id
FROM /*{table}*/ AS m
CROSS JOIN (SELECT subject, value, probe_cc AS country, since, until FROM chosen WHERE subject != 'object') AS e
WHERE (SELECT count() FROM chosen WHERE subject != 'object') > 0
    AND measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime} AND (/*{during}*/)
    AND
/*{covers}*/
