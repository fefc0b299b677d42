SELECT DISTINCT shard FROM hourly_votes
WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND n_measurements > 0
ORDER BY shard
