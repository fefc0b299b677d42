import { z } from 'zod';

type Words<Text extends string, Found = never> = Text extends `${infer First} ${infer Rest}`
  ? Words<Rest, Found | Word<First>>
  : Found | Word<Text>;
type Word<Text> = Text extends `${infer Name}\n` ? Name : Exclude<Text, ''>;

/** The same schema under each of these space-separated names. */
export function fields<Schema extends z.ZodType, Names extends string>(
  schema: Schema,
  names: Names,
): Record<Words<Names>, Schema> {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, schema]),
  ) as Record<Words<Names>, Schema>;
}

export const time = z.iso.datetime();
export const strings = z.array(z.string());

export function resultsOf<Row extends z.ZodType>(row: Row): z.ZodObject<{ results: z.ZodArray<Row> }> {
  return z.object({ results: z.array(row) });
}
