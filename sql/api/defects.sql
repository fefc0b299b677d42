-- For each target of the probe_defect events of a period, the release that detection holds at fault.
SELECT target, software_version AS release, toUInt32(min(started_at)) AS onset, max(ifNull(toUInt32(ended_at), 4294967295)) AS end
FROM folded_blocks FINAL
WHERE kind = 'probe_defect' AND software_version != '' AND started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime})
GROUP BY event_id, target, software_version
ORDER BY sum(n_failed) DESC, event_id, target, release
LIMIT {limit:UInt32}
