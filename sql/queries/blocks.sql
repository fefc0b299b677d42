SELECT *,
/*{is_inferred}*/ AS is_inferred
FROM blocks
WHERE (empty({event_ids:Array(String)}) OR event_id IN {event_ids:Array(String)})
    AND (empty({countries:Array(String)}) OR probe_cc IN {countries:Array(String)})
    AND (empty({kinds:Array(String)}) OR kind IN {kinds:Array(String)})
    AND (empty({statuses:Array(String)}) OR status IN {statuses:Array(String)})
    AND (empty({marks:Array(String)}) OR mark IN {marks:Array(String)})
    AND (empty({categories:Array(String)}) OR hasAny(if(empty(categories) AND target != '', ['NONE'], categories), {categories:Array(String)}))
    AND (empty({targets:Array(String)}) OR target IN {targets:Array(String)} OR site IN {targets:Array(String)})
    AND (empty({asns:Array(UInt32)}) OR probe_asn IN {asns:Array(UInt32)})
    AND (empty({mechanisms:Array(String)}) OR mechanism IN {mechanisms:Array(String)})
    AND started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime})
ORDER BY started_at DESC, probe_cc, target, probe_asn, input, block_id
LIMIT {limit:UInt32} OFFSET {offset:UInt32}
