-- Events that nobody has reviewed, and those marked unsure or false while suspected that have since been declared blocks.
SELECT count() AS n_waiting, arraySlice(arrayMap(each -> each.2, arraySort(groupArray((place, event_id)))), {skipped:UInt32} + 1, {wanted:UInt32}) AS event_ids
FROM (
    SELECT event_id, row_number() OVER (
        ORDER BY indexOf({mildest_first:Array(String)}, kind) DESC, status = 'ongoing' AND NOT is_unmeasured DESC, is_national DESC,
            n_blocks DESC, n_observers DESC, started_at DESC, event_id
    ) AS place
    FROM (
/*{events}*/
    )
    WHERE mark = '' OR (
        mark != 'confirmed' AND kind IN ('blocking', 'standing') AND reviewed_at IN (SELECT marked_at FROM event_marks WHERE kind = 'suspected')
    )
)
