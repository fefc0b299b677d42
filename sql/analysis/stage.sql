-- The first of the two statements that score from tier 1. As one statement, they take ClickHouse far longer to plan.
INSERT INTO analysis_staging (attempt, flags, numbers, texts, lists)
SELECT {attempt:String}, /*{packed}*/ FROM (
/*{source}*/
)
WHERE /*{sees_tier_1}*/
-- The small side of each join is already on the right.
SETTINGS max_block_size = 8192, min_insert_block_size_rows = 100000, join_use_nulls = 0, final = 0,
    join_algorithm = 'hash'
