-- ClickHouse merges small parts eagerly, and judges them by their compressed size. These rows compress twentyfold and
-- are dear to rewrite, so it waits for more parts.
ALTER TABLE measurements MODIFY SETTING min_parts_to_merge_at_once = 12;
ALTER TABLE obs_web MODIFY SETTING min_parts_to_merge_at_once = 12;
ALTER TABLE obs_web_ctrl MODIFY SETTING min_parts_to_merge_at_once = 12;
