-- Tombstones for the mismatches that this attempt did not find again. They rank just below its rows, so they hide none of
-- them.
INSERT INTO oddities
SELECT * REPLACE ({version:UInt64} - 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT * FROM oddities FINAL
    WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND toUInt32(hour) IN {hours:Array(UInt32)} AND row_version < {version:UInt64} - 1
)
SETTINGS max_partitions_per_insert_block = 0
