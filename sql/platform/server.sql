-- What decides whether the pipeline may create its tables. Any user may read all of it.
SELECT
    version() AS version,
    (SELECT any(value) IN ('1', 'true') FROM system.settings WHERE name = 'cloud_mode') AS is_cloud,
    (SELECT any(engine) FROM system.databases WHERE name = {database:String}) AS engine,
    (
        SELECT groupArray(map('name', name, 'engine', engine, 'comment', comment))
        FROM system.tables WHERE database = {database:String}
    ) AS tables
