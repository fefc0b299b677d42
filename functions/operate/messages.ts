import { z } from 'zod';

/** The input and the output of an execution may each have 256 KiB. */
export const MAX_MESSAGE_BYTES = 250_000;

export const requestSchema = z.strictObject({
  /** The command line, after `oonipipe`. */
  words: z.array(z.string()),
  /** Standard input. */
  input: z.string().default(''),
  /** The files that the words name, in base64. */
  files: z.record(z.string().regex(/^\w[\w.-]*$/), z.base64()).default({}),
});

export const replySchema = z.object({
  status: z.int(),
  /** Gzipped, in base64. */
  stdout: z.string(),
  stderr: z.string(),
});

export type Request = z.input<typeof requestSchema>;
export type Reply = z.output<typeof replySchema>;
