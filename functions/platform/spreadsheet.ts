/**
 * Guards against CSV injection. A spreadsheet evaluates a cell that starts like a formula, even after blanks, or after
 * a semicolon, tab or line break if it splits on those and ignores our quotes. An apostrophe makes each plain text.
 * Terminal control characters are escaped too, since a CSV is often printed.
 */
export function inert(text: string): string {
  return text
    .replace(
      /(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu,
      (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    .replace(/(^|[;\t\r\n])(?=[ "]{0,64}[=+\-@＝＋－＠])|^(?=\s)/g, "$1'");
}
