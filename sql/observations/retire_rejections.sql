INSERT INTO rejected_input
SELECT * REPLACE ({version:UInt64} - 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT * FROM rejected_input FINAL
    WHERE row_version < {version:UInt64} AND object_key IN {keys:Array(String)}
        AND concat(object_key, ' ', etag) IN {contents:Array(String)}
)
