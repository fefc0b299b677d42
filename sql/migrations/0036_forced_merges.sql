-- On replicated tables, servers from before November 2024 choose one partition for this again and again, and merge no other.
-- Without it, parts of that age are still merged, in several steps.
ALTER TABLE votes RESET SETTING min_age_to_force_merge_on_partition_only;
