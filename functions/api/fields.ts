import { z } from 'zod';

/** The same schema under each of these space-separated names. */
export function fields<Schema extends z.ZodType>(schema: Schema, names: string): Record<string, Schema> {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, schema]),
  );
}

export const time = z.iso.datetime();
export const strings = z.array(z.string());

export function resultsOf<Row extends z.ZodType>(row: Row): z.ZodObject<{ results: z.ZodArray<Row> }> {
  return z.object({ results: z.array(row) });
}
