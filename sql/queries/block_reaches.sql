-- Whether a failure that a block covers is by the block's own method. A DNS block affects only its resolvers, and any
-- other block does not explain a failed lookup. The model's `reaches` is the same test for a series.
((empty(resolvers) OR has(resolvers, resolver_asn)) AND (is_in_dns OR layer != 'dns'))
