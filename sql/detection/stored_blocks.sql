SELECT probe_cc, block_id, event_id FROM folded_blocks FINAL
WHERE probe_cc IN {countries:Array(String)} AND block_id IN {ids:Array(String)}
