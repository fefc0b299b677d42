SELECT log_comment AS note, written_rows AS written FROM system.query_log
WHERE event_date >= yesterday() AND query_id = {id:String} AND type = 'QueryFinish'
ORDER BY event_time_microseconds DESC
LIMIT 1
