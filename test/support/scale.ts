/** Seeded tests try this many times their usual number of cases. */
export const SCALE = Number(process.env.OONIPIPE_PROPERTY_SCALE ?? 1);
