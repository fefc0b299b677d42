-- Any version of a block in a marked place is enough: an extra event is only summarised again.
SELECT DISTINCT event_id FROM folded_blocks
WHERE (probe_cc, probe_asn, target) IN (SELECT probe_cc, probe_asn, target FROM block_marks)
