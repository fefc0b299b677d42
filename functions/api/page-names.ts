// The server and the dashboard share this, so that they agree on which addresses are pages.

export const HOME_PAGE = 'events';

/** The file in `web/pages`, without its extension, that would show `/SECTION` or `/SECTION/NAME`. */
export function pageNameOf(section = '', name = ''): string {
  if (section.includes('.')) return '';
  return name ? `${section}.detail` : section || HOME_PAGE;
}
