-- For each of some events: those of the same sites that began in another country in the same days, and those that
-- were in force on the same networks at the same time by other methods.
WITH
wanted AS (
    SELECT event_id AS id, probe_cc AS country, kind AS own_kind, asns AS own_asns, mechanisms AS own_mechanisms, arrayJoin(sites) AS site,
        started_at AS onset, ifNull(ended_at, last_blocked_at) AS end
    FROM folded_events FINAL WHERE event_id IN {event_ids:Array(String)} AND status != 'retracted' AND kind IN ('blocking', 'standing', 'suspected')
),
others AS (
    SELECT event_id, probe_cc, kind, asns, mechanisms, started_at, ifNull(ended_at, last_blocked_at) AS other_end, arrayJoin(sites) AS site
    FROM events
    WHERE kind IN ('blocking', 'standing') AND status != 'retracted' AND mark != 'false' AND site IN (SELECT site FROM wanted)
)
SELECT id, relation, event_id, toString(probe_cc) AS probe_cc, started_at, mechanisms, arraySort(groupArray(site)) AS sites
FROM (
    SELECT *, multiIf(
        probe_cc != country, if(kind = 'blocking' AND own_kind != 'standing' AND abs(started_at - onset) <= {same_days:UInt32}, 'abroad', ''),
        NOT hasAny(asns, own_asns), '',
        started_at < onset AND onset <= other_end AND NOT hasAll(mechanisms, own_mechanisms), 'older',
        onset < started_at AND started_at <= end AND NOT hasAll(own_mechanisms, mechanisms), 'newer',
        ''
    ) AS relation
    FROM wanted INNER JOIN others USING site
)
WHERE relation != ''
GROUP BY id, relation, event_id, probe_cc, started_at, mechanisms
ORDER BY id, relation = 'abroad', length(sites) DESC, started_at, event_id
SETTINGS prefer_column_name_to_alias = 1
