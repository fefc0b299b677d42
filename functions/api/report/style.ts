import { html, raw } from 'hono/html';
import type { TimeRange } from '../../platform/time.js';
import { periodName } from '../../queries/claims/format.js';

export type Markup = ReturnType<typeof html>;

/** For the screen and for A4 or Letter. It names no font or image that would have to be fetched. */
const STYLE = `
body { margin: 0 auto; padding: 2.5rem 1.25rem 4rem; max-width: 45rem; background: #fff; color: #1c1c1c; font: 17px/1.5 Georgia, 'Times New Roman', serif; }
h1, h2, h3, table, .kicker, .period, .note, .figures { font-family: Helvetica, Arial, sans-serif; }
h1 { margin: 0.2em 0 0; font-size: 2.2em; line-height: 1.15; }
h2 { margin: 1.9em 0 0.5em; padding-top: 0.5em; border-top: 2px solid #1c1c1c; font-size: 1.25em; }
h3 { margin: 1.3em 0 0.3em; font-size: 1.02em; }
p, li, td, h3 { overflow-wrap: anywhere; }
p { margin: 0.6em 0; }
li { margin: 0.35em 0; }
a { color: #17508a; }
code { font: 0.82em ui-monospace, Menlo, Consolas, monospace; }
td > code { color: #5c5c5c; white-space: nowrap; }
time { white-space: nowrap; }
.kicker { margin: 0; color: #b3261e; font-size: 0.78em; font-weight: bold; letter-spacing: 0.08em; text-transform: uppercase; }
.period { margin: 0.3em 0 1em; color: #555; font-size: 1.15em; }
.lead { font-size: 1.12em; }
.note { color: #555; font-size: 0.8em; }
.figures { display: flex; flex-wrap: wrap; gap: 0.8em 2.4em; margin: 1.3em 0; padding: 0; list-style: none; font-size: 0.8em; }
.figures b { display: block; font-size: 2em; line-height: 1.15; }
figure { margin: 1.4em 0; }
figure > div > svg { display: block; width: 100%; height: auto; }
.phone { display: none; max-width: 26rem; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.8em; line-height: 1.3; }
th, td { padding: 0.4em 0.9em 0.4em 0; border-bottom: 1px solid #ddd; text-align: left; vertical-align: baseline; }
th { border-bottom-color: #777; vertical-align: bottom; }
td.t { min-width: 4em; }
.n { padding: 0.4em 0 0.4em 0.9em; text-align: right; font-variant-numeric: tabular-nums; }
td.n { white-space: nowrap; }
blockquote { margin: 0.8em 0; padding-left: 1em; border-left: 3px solid #ccc; font-size: 0.92em; overflow-wrap: anywhere; }
@media screen and (max-width: 36rem) {
  td.t { min-width: 9em; }
  .wide { display: none; }
  .phone { display: block; }
}
@page { margin: 18mm 18mm 20mm; @bottom-right { content: counter(page) ' / ' counter(pages); font: 8pt Helvetica, Arial, sans-serif; color: #555; } }
@media print {
  body { padding: 0; max-width: none; font-size: 10.5pt; }
  h2, h3, h2 + .note { break-after: avoid; }
  figure, tr, blockquote, .together { break-inside: avoid; }
  .scroll { overflow: visible; }
  .screen { display: none; }
}`;

/** A page as one file that needs no other. */
export function documentOf(
  { kicker, title, range }: { kicker: string; title: string; range: TimeRange },
  body: Markup | Markup[],
): Markup {
  // prettier-ignore
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}, ${periodName(range)}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
<header><p class="kicker">${kicker}</p><h1>${title}</h1><p class="period">${periodName(range)}</p></header>
${body}
</main>
</body>
</html>
`;
}
