/** The categories of Citizen Lab's test lists. */
export const CATEGORY_WORDS: Readonly<Record<string, string>> = {
  ALDR: 'Alcohol and drugs',
  ANON: 'Circumvention tools',
  COMM: 'E-commerce',
  COMT: 'Communication tools',
  CTRL: 'Control content',
  CULTR: 'Culture',
  DATE: 'Dating',
  ECON: 'Economics',
  ENV: 'Environment',
  FILE: 'File sharing',
  GAME: 'Gaming',
  GMB: 'Gambling',
  GOVT: 'Government',
  GRP: 'Social networks',
  HACK: 'Hacking tools',
  HATE: 'Hate speech',
  HOST: 'Hosting and blogs',
  HUMR: 'Human rights',
  IGO: 'Intergovernmental organisations',
  LGBT: 'LGBT',
  MILX: 'Terrorism and militants',
  MISC: 'Miscellaneous',
  MMED: 'Media sharing',
  NEWS: 'News media',
  POLR: 'Political criticism',
  PORN: 'Pornography',
  PROV: 'Provocative attire',
  PUBH: 'Public health',
  REL: 'Religion',
  SRCH: 'Search engines',
  XED: 'Sex education',
};

/** In a filter, what is in no test list. */
export const NO_CATEGORY = 'NONE';

export const categoryName = (code: string): string =>
  code === '' || code === NO_CATEGORY ? 'In no test list' : (CATEGORY_WORDS[code] ?? code);
