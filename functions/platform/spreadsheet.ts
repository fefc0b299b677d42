/**
 * A spreadsheet runs a cell that starts like a formula, also after blanks, and also after a semicolon, tab or line break
 * where it splits on those and ignores our quotes. An apostrophe makes each text.
 */
export function inert(text: string): string {
  return text.replace(/(^|[;\t\r\n])(?=[ "]{0,64}[=+\-@＝＋－＠])|^(?=\s)/g, "$1'");
}
