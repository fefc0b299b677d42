-- The rows get version zero, which marks them as imported and lets any of ours outrank them.
INSERT INTO /*{into}*/ (/*{columns}*/)
SELECT /*{values}*/ FROM /*{source}*/
WHERE /*{time}*/ >= {from:DateTime} AND /*{time}*/ < {to:DateTime} AND /*{is_new}*/
SETTINGS final = 1, do_not_merge_across_partitions_select_final = 0
