-- Whether a block covers a vote or a measurement on its target and network: it is of its page, if it has one, and of its time.
((own_page_id = 0 OR own_page_id = page_id) AND time >= /*{from}*/ AND time < /*{to}*/)
