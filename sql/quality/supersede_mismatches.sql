-- Those that this attempt did not find again. A tombstone ranks just below its rows, so it hides none that is not visible yet.
INSERT INTO oddities
SELECT * REPLACE ({version:UInt64} - 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT * FROM oddities FINAL
    WHERE hour >= {from:DateTime} AND hour <= {to:DateTime} AND toUInt32(hour) IN {hours:Array(UInt32)} AND row_version < {version:UInt64} - 1
)
SETTINGS max_partitions_per_insert_block = 0
