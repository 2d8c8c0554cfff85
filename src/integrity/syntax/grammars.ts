const EXTENSIONS = {
  // This grammar reads plain JavaScript, JSX and most of Flow too.
  tsx: /\.(?:[cm]?jsx?|tsx)$/,
  typescript: /\.[cm]?ts$/,
  python: /\.py$/,
  go: /\.go$/,
  rust: /\.rs$/,
  cpp: /\.(?:c|cc|cpp|cxx)$/,
  ruby: /\.rb$/,
  php: /\.php$/,
  java: /\.java$/,
  kotlin: /\.kt$/,
  'c-sharp': /\.cs$/,
}

export type Grammar = keyof typeof EXTENSIONS

/** @public The build packs these. */
export const GRAMMARS = Object.keys(EXTENSIONS) as Grammar[]

export const grammarOf = (path: string): Grammar | undefined => GRAMMARS.find((name) => EXTENSIONS[name].test(path))

/** The same text however an editor saved it. */
export const plainText = (saved: string): string => saved.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
