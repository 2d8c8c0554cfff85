import type { Reader } from '../readers/reader.ts'

/** By the first word of a reader's name. TAP is written by tools of any language. */
const RUNNERS = {
  javascript: ['vitest', 'jest', 'mocha', 'node:test', 'bun'],
  python: ['pytest', 'unittest', 'django', 'sympy', 'tox', 'nox'],
  go: ['go'],
  rust: ['cargo', 'nextest'],
  c: ['ctest'],
  jvm: ['maven', 'gradle'],
  dotnet: ['dotnet'],
  ruby: ['rspec', 'minitest'],
  php: ['phpunit'],
}

export const languageOfRunner = ({ name }: Reader): string | undefined =>
  Object.entries(RUNNERS).find(([, names]) => names.includes(name.split(' ')[0]!))?.[0]
