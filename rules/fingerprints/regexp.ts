import { RE2JS } from 're2js';

export interface CompiledRegexp {
  /** Every match contains these bytes, so the expression need not run without them. Empty if none are known. */
  readonly required: Buffer;
  test(text: Buffer): boolean;
}

const NEWLINE = 10;
const TOKEN =
  /(?<gap>\.\*\??)|(?<literal>\\[!-/:-@[-`{-~]|[^\\.^$|()[\]{}*+?]|\{(?!\d)|\})(?![*+?]|\{\d)|(?<other>\\?.)/gsu;
/** With these a run of literal characters may be optional, or may not be literal at all. */
const OPAQUE = /^([|([{]|\\[^dDsSwWbB!-/:-@[-`{-~])$/;

/** The runs of literal text that every match holds, and whether only `.*` lies between them. */
function literalRuns(pattern: string): { runs: Buffer[]; onlyGaps: boolean } {
  const runs = [''];
  let onlyGaps = !pattern.includes('\n');
  for (const { groups: { literal, other } = {} } of pattern.matchAll(TOKEN)) {
    if (other !== undefined && OPAQUE.test(other)) return { runs: [], onlyGaps: false };
    if (other !== undefined) onlyGaps = false;
    runs.push(literal === undefined ? '' : `${runs.pop()}${literal.replace(/^\\/, '')}`);
  }
  return { runs: runs.filter(Boolean).map((run) => Buffer.from(run)), onlyGaps };
}

/** Whether one line holds the runs in order. Each line is searched once. */
function inOneLine(text: Buffer, first: Buffer, rest: readonly Buffer[]): boolean {
  for (let start = text.indexOf(first); start >= 0;) {
    const newline = text.indexOf(NEWLINE, start);
    const line = text.subarray(start, newline < 0 ? text.length : newline);
    let from = first.length;
    const holdsAll = rest.every((run) => {
      const at = line.indexOf(run, from);
      from = at + run.length;
      return at >= 0;
    });
    if (holdsAll) return true;
    start = newline < 0 ? -1 : text.indexOf(first, newline);
  }
  return false;
}

/** Compiles a pattern in RE2's syntax, to be searched for in UTF-8 text in linear time. Throws if it is invalid. */
export function compileRegexp(pattern: string): CompiledRegexp {
  const expression = RE2JS.compile(pattern);
  const { runs, onlyGaps } = literalRuns(pattern);
  const [first, ...rest] = runs;
  return {
    required: runs.reduce((longest, run) => (run.length > longest.length ? run : longest), Buffer.alloc(0)),
    // Nearly all published patterns are of the form `a.*b`, which needs no automaton.
    test: (text) => (onlyGaps && first ? inOneLine(text, first, rest) : expression.matcher(text.toString()).find()),
  };
}
