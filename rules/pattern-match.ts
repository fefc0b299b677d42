import { RE2JS } from 're2js';

/** Whether one pattern matches one short text. Throws if it does not compile. */
export function matchesText(
  { pattern_type, pattern }: { readonly pattern_type: string; readonly pattern: string },
  text: string,
): boolean {
  if (pattern_type === 'regexp') return RE2JS.compile(pattern).matcher(text).find();
  if (pattern_type === 'prefix') return text.startsWith(pattern);
  return pattern_type === 'contains' ? text.includes(pattern) : text === pattern;
}
