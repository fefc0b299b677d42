ALTER TABLE event_marks
    ADD COLUMN IF NOT EXISTS author String COMMENT 'Who made it; empty if release 0.1.0 did. Only reviewers may read it',
    ADD COLUMN IF NOT EXISTS private_note String COMMENT 'Only reviewers may read it';
ALTER TABLE event_marks
    COMMENT COLUMN mark 'confirmed, false or unsure; empty takes a mark back',
    COMMENT COLUMN note 'It is public';
ALTER TABLE event_marks MODIFY COMMENT 'Every mark that a reviewer has made on an event. It is append-only, and cannot be rebuilt';

ALTER TABLE block_marks
    ADD COLUMN IF NOT EXISTS author String COMMENT 'Who made it; empty if release 0.1.0 did. Only reviewers may read it',
    ADD COLUMN IF NOT EXISTS private_note String COMMENT 'Only reviewers may read it';
ALTER TABLE block_marks
    COMMENT COLUMN mark 'confirmed, false or unsure; empty takes a mark back',
    COMMENT COLUMN note 'It is public';
ALTER TABLE block_marks MODIFY COMMENT 'Every mark that a reviewer has made on a single block. It is append-only, and cannot be rebuilt';

-- A mark holds for its own event. When late data or another detector moves a site out of that event, the mark follows the
-- site to the event that now covers that time. A suspicion is of its own networks, so a mark follows to or from one only there.
CREATE VIEW IF NOT EXISTS marks_of_events AS
SELECT event_id, event_id AS marked_id, marked_at, toString(mark) AS mark, note FROM event_marks
UNION ALL
SELECT DISTINCT event_id, marked_id, marked_at, mark, note
FROM (
    SELECT event_id, toString(kind) AS found_as, toString(probe_cc) AS country, site, asns, started_at, coalesce(ended_at, last_detected_at + INTERVAL 7 DAY) AS until
    FROM folded_events FINAL LEFT ARRAY JOIN sites AS site
    WHERE probe_cc IN (SELECT probe_cc FROM event_marks)
) AS found
JOIN (
    SELECT
        event_id AS marked_id, marked_at, toString(mark) AS mark, note, toString(kind) AS marked_as, toString(probe_cc) AS country, site,
        asns AS marked_asns, started_at AS marked_from, last_detected_at AS marked_until
    FROM event_marks LEFT ARRAY JOIN sites AS site
    WHERE (event_id, site) NOT IN (
        SELECT event_id, held FROM folded_events FINAL LEFT ARRAY JOIN sites AS held
        WHERE event_id IN (SELECT event_id FROM event_marks) AND status != 'retracted'
    )
) AS moved USING (country, site)
WHERE event_id != marked_id AND started_at <= marked_until AND marked_from <= until
    AND (found_as = marked_as OR hasAll(['blocking', 'standing', 'suspected'], [found_as, marked_as]))
    AND (NOT has([found_as, marked_as], 'suspected') OR hasAny(asns, marked_asns));

-- A suspected event that a reviewer has confirmed is a block, wherever it is shown. detected_kind keeps what the detector said.
CREATE OR REPLACE VIEW events AS
WITH (SELECT max(hour) FROM ledger_votes WHERE n_votes > 0 AND hour <= now()) AS newest_hour
SELECT
    * REPLACE (
        if(detected_kind = 'suspected' AND mark = 'confirmed', 'blocking', detected_kind) AS kind,
        if(detected_kind = 'suspected' AND mark = 'confirmed', 'medium', toString(confidence)) AS confidence
    ),
    toBool(status = 'ongoing' AND detected_kind != 'shutdown' AND n_blocks > 0 AND last_measured_at + INTERVAL 7 DAY < newest_hour) AS is_unmeasured
FROM (SELECT * EXCEPT (digest, row_version, is_deleted), toString(kind) AS detected_kind FROM folded_events FINAL) AS detected
LEFT JOIN (
    SELECT event_id, argMax(word, marked_at) AS mark, argMax(note, marked_at) AS mark_note, toNullable(max(marked_at)) AS reviewed_at
    FROM (SELECT event_id, mark AS word, note, marked_at FROM marks_of_events) GROUP BY event_id
) AS latest USING event_id;

CREATE OR REPLACE VIEW blocks AS
WITH
    (SELECT max(hour) FROM ledger_votes WHERE n_votes > 0 AND hour <= now()) AS newest_hour,
    arrayLast(m -> m.2 = block_id OR (
        (hasAny(m.3, layers) OR empty(layers)) AND started_at <= m.5 AND m.4 <= last_blocked_at
    ), own_marks) AS own,
    event_mark != 'false' AND own.6 != '' AS has_own_mark
SELECT
    * EXCEPT (found_as, is_national, day, row_version, is_deleted, own_marks, event_mark, event_note)
        REPLACE (if(found_as = 'suspected' AND event_mark = 'confirmed', 'blocking', found_as) AS kind),
    multiIf(ended_at IS NOT NULL, 'ended', found_as != 'shutdown' AND last_measured_at + INTERVAL 7 DAY < newest_hour, 'unmeasured', 'ongoing') AS status,
    if(has_own_mark, own.6, event_mark) AS mark, if(has_own_mark, own.7, event_note) AS mark_note,
    if(own.2 = '', NULL, own.1) AS marked_at,
    found_as AS detected_kind
FROM (
    SELECT *, toString(kind) AS found_as FROM folded_blocks AS b FINAL
    LEFT JOIN (
        SELECT
            probe_cc, probe_asn, target, input,
            arraySort(groupArray((marked_at, block_id, layers, started_at, last_blocked_at, toString(mark), note))) AS own_marks
        FROM block_marks GROUP BY probe_cc, probe_asn, target, input
    ) AS of_place USING (probe_cc, probe_asn, target, input)
) AS placed
LEFT JOIN (
    SELECT event_id, argMax(mark, marked_at) AS event_mark, argMax(note, marked_at) AS event_note
    FROM marks_of_events GROUP BY event_id HAVING event_mark != ''
) AS of_event USING event_id;
