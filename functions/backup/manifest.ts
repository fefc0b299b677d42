import { z } from 'zod';

export const MANIFESTS = 'manifests';
export const PIECES = 'tables';

/** Written last, so a backup exists only once all its pieces do. */
export const manifestSchema = z.object({
  format: z.literal(1),
  schema_version: z.int(),
  pieces: z.array(z.object({ table: z.string(), file: z.string().regex(/^tables\/[\w.-]+$/), rows: z.int() })),
});

export type Manifest = z.output<typeof manifestSchema>;
