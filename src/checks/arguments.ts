import { READERS } from './readers/index.ts'
import type { Reader } from './readers/reader.ts'

export interface Arguments {
  /** Each with its value attached by `=`. */
  options: string[]
  operands: string[]
}

const IDLE =
  /^(?:-h|--(?:help|version|collect-?only|list(?:Tests|-tests|-suites|-groups)?|no-run|dry-run|showConfig|init))$/

const wordsOf = (argv: readonly string[]): string => argv.map((word) => word.replace(/\s/g, '_') || '_').join(' ')

export function argumentsOf(argv: readonly string[], { command, options: { valued, neutral } }: Reader): Arguments {
  const found: Arguments = { options: [], operands: [] }
  for (let at = command.exec(wordsOf(argv))?.[0].split(' ').length ?? 1; at < argv.length; at++) {
    const word = argv[at]!
    if (word === '--') continue
    if (valued?.test(word) && at + 1 < argv.length && !argv[at + 1]!.startsWith('-'))
      found.options.push(`${word}=${argv[++at]}`)
    else (word.startsWith('-') || neutral?.test(word) ? found.options : found.operands).push(word)
  }
  return found
}

const toolOf = (argv: readonly string[]): Reader | undefined => {
  const words = wordsOf(argv)
  return READERS.find(({ command }) => command.test(words))
}

const isToldToIdle = (tool: Reader, argv: readonly string[]): boolean =>
  argumentsOf(argv, tool).options.some((option) => IDLE.test(option) || tool.options.idle?.test(option))

/** A known tool that is told to list, explain or compile, and to examine nothing. */
export function isIdle(argv: readonly string[]): boolean {
  const tool = toolOf(argv)
  return tool !== undefined && isToldToIdle(tool, argv)
}

export function readerFor(argv: readonly string[]): Reader | undefined {
  const tool = toolOf(argv)
  return tool && isToldToIdle(tool, argv) ? undefined : tool
}
