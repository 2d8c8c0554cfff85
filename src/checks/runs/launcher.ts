// The line that starts a runner again, as the agent started it but with no test selected.
import { resolve } from 'node:path'
import { argumentsOf } from '../arguments.ts'
import { type Project, relativePath } from '../shell/context.ts'
import type { Member, Step } from '../shell/flow.ts'
import { isKnown } from '../shell/scope.ts'
import { quote } from '../shell/words.ts'
import { configurationOf } from '../tasks/cmake.ts'
import type { Execution } from './plan.ts'
import { valuesOf } from './selection/choice.ts'

export const STOPS_AT_FAILURE =
  /^(?:--(?:exitfirst|maxfail|bail|fail-?fast|stop-on-(?:failure|error|defect))|-failfast)(?:=|$)/
const LEFT_TO_THE_SHELL = /\uE000\$\{?(\w+)\}?/

const changeTo = (folder: string): string => `cd ${quote(folder.replace(/^-/, './-'))}`

/** Undefined if more than plain variables is unknown in it. */
function quoteValue(value: string): string | undefined {
  const parts = value.split(LEFT_TO_THE_SHELL)
  if (!parts.every(isKnown)) return undefined
  return parts.map((part, at) => (at % 2 === 1 ? `"$${part}"` : part && quote(part))).join('')
}

/** Takes each of `unwanted`, which may be an option and its value in one, off the end of the words. */
function without(typed: readonly string[], unwanted: readonly string[]): string[] {
  const words = [...typed]
  for (const word of unwanted) {
    const pair = words.findLastIndex((name, at) => at > 0 && `${name}=${words[at + 1]}` === word)
    const single = words.lastIndexOf(word)
    if (pair > 0) words.splice(pair, 2)
    else if (single > 0) words.splice(single, 1)
  }
  return words.at(-1) === '--' ? words.slice(0, -1) : words
}

/** pytest's `-x`, alone or among other letters, would hide every failure but the first. */
const withoutExitFirst = (word: string): string[] =>
  /^-[xvsql]+$/.test(word) ? [word.replaceAll('x', '')].filter((rest) => rest !== '-') : [word]

function wordsOf(start: Step, { step }: Execution, selecting: readonly string[]): string[] {
  const options = step.reader ? argumentsOf(step.argv, step.reader).options : []
  const words = without(start.typed, [...selecting, ...options.filter((option) => STOPS_AT_FAILURE.test(option))])
  if (step.argv[0] === 'gradle') return [...new Set(words.map((word) => word.replace(/^[\w:-]*:test$/, 'test')))]
  return step.reader?.name === 'pytest' ? words.flatMap(withoutExitFirst) : words
}

/** CTest builds nothing itself. */
function buildFor({ argv, reader, cwd, typedIn }: Step): string[] {
  if (argv[0] !== 'ctest' || !reader) return []
  const [folder = '.'] = valuesOf(argumentsOf(argv, reader).options, /^--test-dir$/).values
  const configuration = configurationOf(argv)
  const words = ['cmake', '--build', relativePath(typedIn, resolve(cwd, folder)) || '.']
  return [[...words, ...(configuration ? ['--config', configuration] : [])].map(quote).join(' ')]
}

/** `selecting` are the runner's arguments that chose tests, and `added` take their place. Undefined where only the running shell knew a part. */
export function launcherOf(
  execution: Execution,
  selecting: readonly string[],
  added: readonly string[] = [],
): string | undefined {
  const start = execution.callers[0] ?? execution.step
  const words = wordsOf(start, execution, selecting)
  // What follows `--` is no longer the tool's own.
  words.splice(words.includes('--') && start.argv[0] === 'cargo' ? words.indexOf('--') : words.length, 0, ...added)
  const variables = [...start.env].map(([name, value]) => [name, quoteValue(value)])
  if (start.doubt || !words.every(isKnown) || variables.some(([, value]) => value === undefined)) return undefined
  const folder = relativePath(execution.project.root, start.typedIn)
  const command = [...variables.map((pair) => pair.join('=')), ...words.map(quote)].join(' ')
  return [...start.activations, ...(folder ? [changeTo(folder)] : []), ...buildFor(start), command].join(' && ')
}

/** With the package manager that `step` starts, which may stand behind a wrapper such as `env` or `timeout`. */
export function scriptRunLike({ typed }: Step, script: string): string {
  const manager = typed.find((word) => /^(?:npm|pnpm|yarn|bun)$/.test(word)) ?? 'npm'
  return `${manager} run ${quote(script)}`
}

/** The line that runs, in one package, the script that `spread` runs in several. */
export function launcherIn({ folder, script }: Member, spread: Step, { root }: Project): string {
  return `${changeTo(relativePath(root, folder))} && ${scriptRunLike(spread, script)}`
}

/** The same through turbo or nx, which first run what the script depends on. */
export function launcherThroughCache({ name, script }: Member, spread: Step, { root }: Project): string {
  const folder = relativePath(root, spread.cwd)
  const words =
    spread.argv[0] === 'nx'
      ? ['nx', 'run', `${name}:${script}`, '--skip-nx-cache']
      : ['turbo', 'run', script, `--filter=${name}`, '--force']
  return [...(folder ? [changeTo(folder)] : []), ['npx', ...words].map(quote).join(' ')].join(' && ')
}
