// Which line starts a project's tests, as far as a task's runs show it.

/** What anyone would try first, so that saying it is no news. */
const OBVIOUS = new RegExp(
  `^(?:${[
    '(?:npm|pnpm|yarn|bun)(?: run)? t(?:est)?',
    '(?:npx|pnpm exec|pnpm|yarn|bunx) (?:vitest(?: run)?|jest|mocha)',
    'node',
    '(?:python[\\d.]* )?(?:pytest|unittest(?: discover)?)',
    '(?:go|cargo|mvn|gradle|dotnet|make|deno|./gradlew|./mvnw) test',
    '(?:bundle exec )?(?:rspec|rake(?: test)?)',
    '(?:bin/)?rails test',
    '(?:./)?(?:vendor/bin/)?phpunit',
    '(?:cmake \\S+ && )?ctest',
  ].join('|')})$`,
)
const ONLY_FOR_DISPLAY = /^(?:CI|NO_COLOR|FORCE_COLOR|TERM|COLUMNS|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE)=/

const withoutTimeout = (launcher: string): string => launcher.replace(/(?<=^| )timeout \d+[smh]? /, '')

/** Of several ways to write one launcher, the shortest. */
export const plainestOf = (launchers: readonly string[]): string =>
  launchers.map(withoutTimeout).sort((a, b) => a.length - b.length)[0] ?? ''

/** A launcher without the options and their numbers, which an agent varies from run to run. */
export function essenceOf(launcher: string): string {
  const words = withoutTimeout(launcher).split(' ')
  const isValue = (word: string, before = ''): boolean =>
    /^-[^=]+$/.test(before) && /^(?:\d+|auto|short|no:\w+)$/.test(word)
  return words
    .filter((word, at) => !word.startsWith('-') && !isValue(word, words[at - 1]) && !ONLY_FOR_DISPLAY.test(word))
    .map((word) => word.replace(/^\.\/(?=.+\/)|^\.\/\.\.\.$/, '').replace(/^python3$/, 'python'))
    .filter(Boolean)
    .join(' ')
}

/** Changing into a package's folder first is obvious too. */
export const isObvious = (launcher: string): boolean => OBVIOUS.test(essenceOf(launcher).replace(/^cd \S+ && /, ''))

/** Also with variables before it, or with an interpreter that is named by its path. */
export const isObviousProgram = (launcher: string): boolean =>
  isObvious(launcher.replace(/^(?:\w+=\S* )*(?:\S*\/(?=python|pytest|node))?/, ''))

/** The scripts that a launcher names, from the folder in which it starts. */
export function scriptsIn(launcher: string): string[] {
  const folder = /(?:^|&& )cd (\S+) && /.exec(launcher)?.[1] ?? '.'
  const words = essenceOf(launcher).split(' && ').at(-1)?.split(' ') ?? []
  return words.filter((word) => /^[\w.][\w./-]*[./]\w[\w-]*$/.test(word)).map((word) => `${folder}/${word}`)
}
