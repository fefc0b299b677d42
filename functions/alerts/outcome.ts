/** How one attempt to send went. A detail never holds an address. */
export type Outcome =
  | { readonly status: 'sent' }
  /** The service is down or busy. It may say how many seconds to wait. */
  | { readonly status: 'unavailable'; readonly detail: string; readonly retryAfter?: number }
  /** The destination is wrong or closed, and only an operator can fix that. */
  | { readonly status: 'refused'; readonly detail: string }
  /** This message was not accepted, though the next may be. */
  | { readonly status: 'rejected'; readonly detail: string };

export const SEND_TIMEOUT_SECONDS = 10;
