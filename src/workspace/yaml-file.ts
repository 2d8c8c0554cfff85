import { readFile, stat } from 'node:fs/promises'
import { LedgerError, messageOf } from '../domain/errors.ts'
import { INPUT_LIMITS } from '../domain/limits.ts'

export interface YamlFile {
  value: unknown
  /** The line of the value at `path`, or of the nearest one around it. */
  lineOf(path: readonly PropertyKey[]): number
  /** A scalar as it was typed: YAML would turn the command `true` or an all-digit digest into something else. */
  sourceOf(path: readonly PropertyKey[]): string | undefined
}

/** Undefined if there is no such file. `label` names it in errors. */
export async function readYamlFile(file: string, label: string): Promise<YamlFile | undefined> {
  const invalid = (message: string): LedgerError => new LedgerError('invalid-input', `${label}${message}`)
  const stats = await stat(file).catch(() => undefined)
  if (!stats) return undefined
  if (!stats.isFile()) throw invalid(': it is not a file')
  if (stats.size > INPUT_LIMITS.projectFileBytes)
    throw invalid(`: it is larger than ${INPUT_LIMITS.projectFileBytes / 1024} KiB`)

  const { isMap, isNode, isScalar, Lexer, LineCounter, parseDocument, Parser } = await import('yaml')
  const lineCounter = new LineCounter()
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file)).replaceAll(/\r\n?/g, '\n')
    // Composing a deep document takes far more memory than its size suggests.
    const parser = new Parser()
    for (const lexeme of new Lexer().lex(text)) {
      Array.from(parser.next(lexeme))
      if (parser.stack.length > 2 * INPUT_LIMITS.jsonDepth)
        throw invalid(`: it is nested more than ${INPUT_LIMITS.jsonDepth} deep`)
    }
    const document = parseDocument(text, { lineCounter, prettyErrors: false })
    const fault = document.errors[0] ?? document.warnings[0]
    if (fault)
      throw invalid(
        `:${lineCounter.linePos(fault.pos[0]).line}: ${fault.message}${/[:-][\u00a0\u3000]/.test(text) ? '. A ":" or "-" is followed by a no-break or wide space; type a plain one' : ''}`,
      )

    const lineOf = (path: readonly PropertyKey[]): number => {
      if (path.length === 0) return 1
      const parent: unknown = document.getIn(path.slice(0, -1), true)
      const node = isMap(parent)
        ? parent.items.find(({ key }) => String(key) === String(path.at(-1)))?.key
        : document.getIn(path, true)
      return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : lineOf(path.slice(0, -1))
    }
    const sourceOf = (path: readonly PropertyKey[]): string | undefined => {
      const node: unknown = document.getIn(path, true)
      return isScalar(node) ? node.source : undefined
    }
    return { value: document.toJS(), lineOf, sourceOf }
  } catch (error) {
    throw error instanceof LedgerError ? error : invalid(`: ${messageOf(error)}`)
  }
}
