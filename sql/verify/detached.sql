SELECT table, name FROM system.detached_parts WHERE database = currentDatabase() ORDER BY table, name
