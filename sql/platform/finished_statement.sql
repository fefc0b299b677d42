SELECT 1 FROM system.query_log
WHERE event_date >= yesterday() AND query_id = {id:String} AND type = 'QueryFinish'
LIMIT 1
