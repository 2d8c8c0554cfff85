// Which line starts a project's tests, as far as a task's runs show it.

/** What anyone would try first, so that saying it is no news. */
const OBVIOUS = new RegExp(
  `^(?:${[
    '(?:npm|pnpm|yarn|bun)(?: run)? t(?:est)?',
    '(?:npx|pnpm exec|pnpm|yarn|bunx) (?:vitest(?: run)?|jest|mocha)',
    'node',
    '(?:python[\\d.]* )?(?:pytest|unittest(?: discover)?)',
    '(?:go|cargo|mvn|gradle|dotnet|make|deno|./gradlew|./mvnw) test',
    '(?:bundle exec )?rspec',
    '(?:./)?(?:vendor/bin/)?phpunit',
    '(?:cmake \\S+ && )?ctest',
  ].join('|')})$`,
)
const ONLY_FOR_DISPLAY = /^(?:CI|NO_COLOR|FORCE_COLOR|TERM|COLUMNS|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE)=/

/** A launcher without the options and their numbers, which an agent varies from run to run. */
export function essenceOf(launcher: string): string {
  const words = launcher.split(' ')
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
