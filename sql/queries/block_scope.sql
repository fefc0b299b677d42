-- The columns of a block that block_covers.sql and block_reaches.sql read.
cityHash64(target) AS target_id, if(input = '', 0, cityHash64(target, input)) AS own_page_id,
toUInt32(started_at) AS onset, ifNull(toUInt32(ended_at), 4294967295) AS end, resolvers, is_in_dns
