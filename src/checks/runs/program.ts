// What can be said of a program that no reader knows.
import { isAbsolute } from 'node:path'
import { CHECK_LIMITS } from '../../domain/limits.ts'
import type { Project } from '../shell/context.ts'
import { programOf, type Step } from '../shell/flow.ts'
import { pathOfWord } from '../shell/runner.ts'
import { readable, UNKNOWN } from '../shell/scope.ts'

const INTERPRETER = /^(?:python|node|tsx|ts-node|bun|deno|ruby|php|perl|(?:ba|da|z|k)?sh)$/
const TAKES_CODE = /^(?:-[A-Za-z]*[cepr]|--(?:eval|print|command))(?:=|$)/
const SCRIPT_NAME = /^[^-\s]\S*\.\w+$|^[^-\s]\S*\/[\w-]+$/

/** Where an interpreter's own options end. */
const scriptAt = ({ argv }: Step): number => argv.findIndex((word, at) => at > 0 && SCRIPT_NAME.test(word))

/** The line itself holds the code that it runs. */
export function hasInlineCode(step: Step): boolean {
  if (!INTERPRETER.test(programOf(step)) || step.task) return false
  const at = scriptAt(step)
  const options = step.argv.slice(1, at < 0 ? undefined : at)
  const namesNoCode = at < 0 && !options.includes('-m') && !options.includes('--test')
  const readsInput = namesNoCode && (step.input?.startsWith(UNKNOWN) || step.pipeline !== undefined)
  return readsInput || options.some((word) => TAKES_CODE.test(word))
}

/** The place among a step's words of the script that it runs, or -1. */
export function fileAt(step: Step): number {
  const program = programOf(step)
  if (program.startsWith('./') || isAbsolute(program)) return 0
  return INTERPRETER.test(program) && !hasInlineCode(step) && !step.argv.includes('-m') ? scriptAt(step) : -1
}

/** The absolute path of the script that a step runs. */
export function fileRunBy(step: Step, project: Project): string | undefined {
  const at = fileAt(step)
  return at < 0 ? undefined : pathOfWord(step, at, project)
}

/** Its program and first operand. It never holds inline code. */
export function labelOf(step: Step): string {
  const [program = '', ...args] = step.task === 'package' ? step.typed : step.argv
  if (hasInlineCode(step)) return `${program} ${args.find((word) => TAKES_CODE.test(word))?.split('=')[0] ?? '-'}`
  // The word after an option may be its value, and that may be a secret.
  const operands = args.filter(
    (word, at) => /^[\w./:@-]+$/.test(word) && !word.startsWith('-') && !/^-(?!m$|u$)/.test(args[at - 1] ?? ''),
  )
  const shown = operands.slice(0, /^(?:run|exec|compose)$/.test(operands[0] ?? '') ? 2 : 1)
  const module = args[0] === '-m' ? ['-m'] : []
  return readable([program, ...module, ...shown].join(' ')).slice(0, CHECK_LIMITS.testNameChars)
}
