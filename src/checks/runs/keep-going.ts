// Some tools build and run nothing more once one of their parts has failed, so an old failure hides all that follows it.

interface KeepGoing {
  /** Where the option may follow. */
  start: RegExp
  option: string
  spellings: RegExp
}

/** By the name of the tool's reader. */
export const KEEP_GOING: Record<string, KeepGoing> = {
  'cargo test': { start: /\bcargo test\b/g, option: '--no-fail-fast', spellings: /^--no-fail-fast$/ },
  maven: {
    start: /\bmvnw?(?:\.cmd)?(?= [^&|;])/g,
    option: '-fae',
    spellings: /^(?:-fae|-fn|--fail-(?:at-end|never))$/,
  },
  gradle: { start: /\bgradlew?(?:\.bat)?(?= [^&|;])/g, option: '--continue', spellings: /^--continue$/ },
}

/** The command line, made to go on past a failing test. */
export function toTheEnd(command: string): string {
  const words = command.split(' ')
  return Object.values(KEEP_GOING)
    .filter(({ spellings }) => !words.some((word) => spellings.test(word)))
    .reduce((line, { start, option }) => line.replaceAll(start, `$& ${option}`), command)
}
