/**
 * A spreadsheet runs a cell that starts like a formula, also after blanks, and also after a semicolon, tab or line break
 * where it splits on those and ignores our quotes. An apostrophe makes each text. Characters that a terminal would obey
 * are spelled out, since a CSV is often printed.
 */
export function inert(text: string): string {
  return text
    .replace(
      /(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu,
      (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    .replace(/(^|[;\t\r\n])(?=[ "]{0,64}[=+\-@＝＋－＠])|^(?=\s)/g, "$1'");
}
