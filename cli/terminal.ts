/** Escapes control and direction characters in untrusted text, so that a terminal does not interpret them. */
export function plainText(value: unknown): string {
  return String(value).replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** One line of a result. */
export function print(line = ''): void {
  process.stdout.write(`${plainText(line)}\n`);
}

/** Prints one line to standard error. */
export function note(line = ''): void {
  process.stderr.write(`${plainText(line)}\n`);
}

/** One JSON object a line. The escapes of `plainText` are also JSON's, so the values are unchanged. */
export function printJson(rows: readonly unknown[]): void {
  for (const row of rows) print(JSON.stringify(row));
}

/** Like `1,067 measurements`. */
export { counted } from '../functions/queries/claims/format.js';

/** Like `1,375 ok, 42 down`. */
export function tallyText(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${count.toLocaleString('en-US')} ${name}`)
    .join(', ');
}

/** A line of a report, with its label in a column. */
export function printField(label: string, text: string): void {
  print(`${label.padEnd(21)} ${text}`);
}
