-- The hours whose inputs were being written at some time since a version was taken.
SELECT DISTINCT toUInt32(unit) AS start FROM ledger_steps FINAL
WHERE step IN ('score', 'quality', 'survey') AND toUInt32(unit) IN {hours:Array(UInt32)} AND (status != 'done' OR row_version > {version:UInt64})
