-- The votes on some targets in all countries, from the projection `by_target`.
SELECT
    transform(target_id, arrayMap(name -> cityHash64(name), {targets:Array(String)}), {targets:Array(String)}, '') AS target,
    probe_cc, hour, vote, software_version, content
FROM (
    SELECT DISTINCT target_id, probe_cc, hour, vote, software_version, content
    FROM votes
    WHERE target_id IN (SELECT cityHash64(arrayJoin({targets:Array(String)}))) AND hour >= {from:DateTime} AND hour < {to:DateTime}
        AND NOT is_page AND vote >= 'down' AND
/*{is_current}*/
)
