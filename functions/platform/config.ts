import { readFileSync } from 'node:fs';
import { parse as parseToml, TomlError } from 'smol-toml';
import { z } from 'zod';
import { type Config, type ConfigOverrides, configSchema, type Section, sections } from './config-schema.js';
import { messageOf, UsageError } from './errors.js';

export function environmentName(section: string, key: string): string {
  return `${section}_${key}`.toUpperCase();
}

/** Clearer messages than zod's for the two commonest mistakes. */
export function plainly({ input }: { readonly input?: unknown }): string | undefined {
  if (input === undefined) return 'is missing';
  return input === '' ? 'is empty' : undefined;
}

/** Checks a value against a schema, and names each wrong field if it fails. */
export function parseOrExplain<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  what: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: plainly });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new UsageError(`${what} is wrong. ${problems.join('; ')}`);
}

/** A TOML file that a user wrote, checked against a schema. */
export function readToml<Schema extends z.ZodType>(path: string, schema: Schema, what = path): z.output<Schema> {
  let tables: unknown;
  try {
    tables = parseToml(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    // The parser's message goes on to quote the file, which may hold a password.
    const [reason] = messageOf(error).split('\n');
    const place = error instanceof TomlError ? `, line ${error.line}, column ${error.column}` : '';
    throw new UsageError(`Cannot read ${what}${place}: ${reason}`);
  }
  return parseOrExplain(schema, tables, what);
}

const fileSchema = z.record(z.string(), z.record(z.string(), z.unknown(), 'must be in a [section]'));

/** The TOML file named by `CONFIG_FILE`, overlaid by the environment, overlaid by `overrides`. */
export function loadConfig(environment: NodeJS.ProcessEnv, overrides: ConfigOverrides = {}): Config {
  const path = environment.CONFIG_FILE;
  const merged = path ? readToml(path, fileSchema, `CONFIG_FILE ${path}`) : {};
  for (const [section, schema] of Object.entries(sections)) {
    const flags: Record<string, unknown> = overrides[section as Section] ?? {};
    const settings = (merged[section] ??= {});
    for (const key of Object.keys(schema.shape)) {
      const value = flags[key] ?? (environment[environmentName(section, key)] || undefined);
      if (value !== undefined) settings[key] = value;
    }
  }
  return parseOrExplain(configSchema, merged, 'The configuration');
}
