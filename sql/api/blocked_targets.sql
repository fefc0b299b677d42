-- The targets of some blocks, the latest onset first.
SELECT
    target, min(b.site) AS site, min(b.categories) AS categories, min((b.started_at, b.event_id)).2 AS event_id,
    multiIf(countIf(b.status = 'ongoing') > 0, 'ongoing', countIf(b.status = 'unmeasured') > 0, 'unmeasured', 'ended') AS status,
    arraySort(groupUniqArray(toString(mechanism))) AS mechanisms, min(b.started_at) AS started_at,
    if(status = 'ended', max(b.ended_at), NULL) AS ended_at
FROM (
    SELECT target, site, categories, event_id, status, mechanism, started_at, ended_at FROM blocks
    WHERE /*{chosen}*/ AND target != '' AND mark != 'false' AND NOT
/*{is_inferred}*/
) AS b
GROUP BY target
ORDER BY started_at DESC, target
LIMIT {limit:UInt32} OFFSET {offset:UInt32}
