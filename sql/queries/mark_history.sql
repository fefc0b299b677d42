SELECT * FROM (
    SELECT held_by AS event_id, marked_at, toString(mark) AS mark, note, private_note, author, toString(kind) AS kind, '' AS block
    FROM (SELECT event_id AS marked_id, * EXCEPT event_id FROM event_marks FINAL) AS made
    JOIN (
        SELECT DISTINCT event_id AS held_by, marked_id, marked_at FROM marks_of_events WHERE event_id IN {event_ids:Array(String)}
    ) AS held USING (marked_id, marked_at)
    UNION ALL
    -- A block's mark follows it as in the view blocks.
    SELECT DISTINCT
        event_id, marked_at, toString(mark), note, private_note, author, '',
        concat(multiIf(input != '', input, target != '', target, 'the shutdown'), ' on AS', toString(probe_asn))
    FROM (SELECT * FROM block_marks) AS made
    JOIN (
        SELECT event_id, probe_cc, probe_asn, target, input, block_id AS own_id, layers AS own_layers, started_at AS since, last_blocked_at AS until
        FROM folded_blocks FINAL WHERE event_id IN {event_ids:Array(String)} AND probe_cc IN (SELECT probe_cc FROM block_marks)
    ) AS own USING (probe_cc, probe_asn, target, input)
    WHERE block_id = own_id OR ((hasAny(layers, own_layers) OR empty(own_layers)) AND since <= last_blocked_at AND started_at <= until)
)
ORDER BY marked_at, event_id
