import { compileLiterals } from './literal-set.js';
import { compileRegexp } from './regexp.js';

export interface HttpFingerprint {
  readonly name: string;
  /** `body` or `header.<name>`. */
  readonly location_found: string;
  /** `full`, `prefix`, `contains` or `regexp`. */
  readonly pattern_type: string;
  readonly pattern: string;
}

export interface HttpResponse {
  /** Text, or its bytes in UTF-8. */
  readonly body: string | Buffer;
  readonly headers: readonly (readonly [string, string])[];
}

export interface HttpMatcher {
  /** The names of the fingerprints that match, sorted, whatever their scope and country. */
  match(response: HttpResponse): string[];
}

interface Check {
  readonly name: string;
  readonly required: Buffer;
  /** Called only on a text that contains `required`. */
  test(text: Buffer): boolean;
}

function checkOf({ name, pattern_type, pattern }: HttpFingerprint): Check {
  if (pattern === '') throw new Error('its pattern is empty');
  const required = Buffer.from(pattern);
  switch (pattern_type) {
    case 'contains':
      return { name, required, test: () => true };
    case 'prefix':
      return { name, required, test: (text) => required.equals(text.subarray(0, required.length)) };
    case 'full':
      return { name, required, test: (text) => required.equals(text) };
    case 'regexp':
      return { name, ...compileRegexp(pattern) };
    default:
      throw new Error(`"${pattern_type}" is not a pattern type`);
  }
}

function searchOf(checks: readonly Check[]): (text: Buffer) => string[] {
  const find = compileLiterals(checks.map(({ required }) => required));
  return (text) => [...find(text)].flatMap((index) => (checks[index]?.test(text) ? checks[index].name : []));
}

/** Compiles fingerprints so that a body or header is read once for all of them. Throws, naming it, on a bad one. */
export function compileHttpMatcher(fingerprints: readonly HttpFingerprint[]): HttpMatcher {
  const checks = new Map<string, Check[]>();
  for (const fingerprint of fingerprints) {
    const location = fingerprint.location_found.toLowerCase();
    try {
      if (!/^(body|header\..+)$/.test(location)) throw new Error(`"${location}" is neither body nor header.NAME`);
      const here = checks.get(location) ?? [];
      here.push(checkOf(fingerprint));
      checks.set(location, here);
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw new Error(`The fingerprint ${fingerprint.name} does not compile: ${reason}`, { cause });
    }
  }
  const searchBody = searchOf(checks.get('body') ?? []);
  checks.delete('body');
  const searchHeader = new Map([...checks].map(([place, here]) => [place.slice('header.'.length), searchOf(here)]));

  return {
    match({ body, headers }) {
      const names = body.length > 0 ? searchBody(typeof body === 'string' ? Buffer.from(body) : body) : [];
      for (const [name, value] of headers) {
        const search = searchHeader.get(name.toLowerCase());
        if (search) names.push(...search(Buffer.from(value)));
      }
      return [...new Set(names)].sort();
    },
  };
}
