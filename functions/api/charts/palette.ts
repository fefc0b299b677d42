export interface Swatch {
  readonly label: string;
  readonly color: string;
}

export const INK = '#16202a';
export const FONT = 'system-ui, -apple-system, "Segoe UI", "Liberation Sans", sans-serif';

// Hues are Okabe and Ito's, which readers with any colour vision tell apart.

export const STATES = {
  blocked: { label: 'Blocked', color: '#6e2400' },
  likely: { label: 'Likely blocked', color: '#d55e00' },
  partly: { label: 'Partly blocked or slowed', color: '#f5c15c' },
  explained: { label: 'Failed for another reason', color: '#5fb89c' },
  refused: { label: 'Refused by the site', color: '#2f3a45' },
  down: { label: 'Down', color: '#8a95a1' },
  ok: { label: 'OK', color: '#9fd0ee' },
  unclear: { label: 'Too few to judge', color: '#dcdfe2' },
  none: { label: 'No data', color: '#ffffff' },
} satisfies Record<string, Swatch>;

export const OUTCOMES = {
  n_blocked_dns: { label: 'Failed at DNS', color: '#a33a00' },
  n_blocked_tcp: { label: 'at TCP', color: '#e69f00' },
  n_blocked_tls: { label: 'at TLS', color: '#b5568e' },
  n_blocked_http: { label: 'at HTTP', color: '#16202a' },
  n_explained: STATES.explained,
  n_down: { label: 'Down or refused', color: '#8a95a1' },
  n_slow: { label: 'Slow', color: '#0072b2' },
  n_ok: { label: 'OK', color: '#9fd0ee' },
  n_unclear: { label: 'Inconclusive', color: '#dcdfe2' },
} satisfies Record<string, Swatch>;
