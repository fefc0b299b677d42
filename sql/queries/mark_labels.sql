-- Every mark, oldest first. Marks with the same subject replace one another: that is the event or block that they hold for now.
SELECT * FROM (
    SELECT
        event_id AS marked_id, if(held_by = '', event_id, held_by) AS subject, marked_at, toString(mark) AS mark, note, author,
        toString(kind) AS kind, toString(probe_cc) AS probe_cc, sites AS names, asns, started_at, ended_at, found_mechanisms AS mechanisms
    FROM (SELECT * FROM event_marks FINAL) AS made
    LEFT JOIN (
        SELECT marked_id AS event_id, marked_at, argMin(found_id, (found_id != marked_id, found_id)) AS held_by, argMin(mechanisms, (found_id != marked_id, found_id)) AS found_mechanisms
        FROM (SELECT event_id AS found_id, marked_id, marked_at FROM marks_of_events) AS links
        JOIN (
            SELECT event_id AS found_id, mechanisms FROM folded_events FINAL
            WHERE probe_cc IN (SELECT probe_cc FROM event_marks) AND status != 'retracted'
        ) AS found USING found_id
        GROUP BY marked_id, marked_at
    ) AS held USING (event_id, marked_at)
    UNION ALL
    SELECT
        block_id, if(own_id = '', block_id, own_id), marked_at, toString(mark), note, author,
        multiIf(target = '', 'shutdown', found_as = '', 'blocking', found_as), toString(probe_cc), if(target = '', [], [target]), [probe_asn],
        started_at, if(own_id = '', last_blocked_at, found_end), if(found_mechanism = '', [], [found_mechanism])
    FROM (SELECT * FROM block_marks FINAL) AS made
    LEFT JOIN (
        SELECT
            marked_id AS block_id, marked_at, min(found_id) AS own_id, argMin(toString(kind), found_id) AS found_as,
            argMin(ended_at, found_id) AS found_end, argMin(toString(mechanism), found_id) AS found_mechanism
        FROM (
            SELECT block_id AS found_id, kind, probe_cc, probe_asn, target, input, layers, started_at, last_blocked_at, ended_at, mechanism
            FROM folded_blocks FINAL WHERE probe_cc IN (SELECT probe_cc FROM block_marks)
        ) AS found
        JOIN (
            SELECT block_id AS marked_id, marked_at, probe_cc, probe_asn, target, input, layers AS marked_layers, started_at AS since, last_blocked_at AS until
            FROM block_marks
        ) AS marked USING (probe_cc, probe_asn, target, input)
        WHERE found_id = marked_id OR ((hasAny(marked_layers, layers) OR empty(layers)) AND started_at <= until AND since <= last_blocked_at)
        GROUP BY marked_id, marked_at
    ) AS held USING (block_id, marked_at)
)
ORDER BY marked_at, marked_id
