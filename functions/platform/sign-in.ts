// What the server and the dashboard must agree on to sign somebody in.

export const REVIEW_PATH = '/api/v1/review';
export const SIGN_IN_PAGE = '/sign-in';
/** The cookie that lets a browser follow download links on a private site. It never authorises a write. */
export const READING_COOKIE = 'oonipipe_reader';

/** The dashboard's shell carries this in `<meta name="sign-in">`, unless the site is public and nobody can sign in. */
export type SignIn = { readonly is_private: boolean } & (
  | { readonly method: 'link' | 'none' }
  | { readonly method: 'oidc'; readonly issuer: string; readonly client_id: string }
);
