SELECT * EXCEPT (author, private_note) FROM event_marks WHERE event_id = {event_id:String} ORDER BY marked_at DESC LIMIT 1
