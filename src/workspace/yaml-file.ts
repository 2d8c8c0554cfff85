import { readFile, stat } from 'node:fs/promises'
import { INPUT_LIMITS } from '../domain/limits.ts'
import { ExplainedError, reasonOf } from '../domain/reasons/explained-error.ts'
import { reason, type Reason } from '../domain/reasons/reason.ts'
import { decodeText, isUndecodable } from './text.ts'

export interface YamlFile {
  value: unknown
  /** The line of the value at `path`, or of the nearest one around it. */
  lineOf(path: readonly PropertyKey[]): number
  /** A scalar as it was typed: YAML would turn the command `true` or an all-digit digest into something else. */
  sourceOf(path: readonly PropertyKey[]): string | undefined
}

export const fileFault = (file: string, fault: Reason, line?: number): ExplainedError =>
  new ExplainedError('invalid-input', reason('file-fault', { file, line, fault }))

/** Undefined if there is no such file. `label` names it in errors. */
export async function readYamlFile(file: string, label: string): Promise<YamlFile | undefined> {
  const stats = await stat(file).catch(() => undefined)
  if (!stats) return undefined
  if (!stats.isFile()) throw fileFault(label, reason('file-not-regular'))
  if (stats.size > INPUT_LIMITS.projectFileBytes)
    throw fileFault(label, reason('file-too-large', { kibibytes: INPUT_LIMITS.projectFileBytes / 1024 }))

  const { isMap, isNode, isScalar, Lexer, LineCounter, parseDocument, Parser } = await import('yaml')
  const lineCounter = new LineCounter()
  try {
    const text = decodeText(await readFile(file), { fatal: true }).replaceAll(/\r\n?/g, '\n')
    // Composing a deep document takes far more memory than its size suggests.
    const parser = new Parser()
    for (const lexeme of new Lexer().lex(text)) {
      Array.from(parser.next(lexeme))
      if (parser.stack.length > 2 * INPUT_LIMITS.jsonDepth)
        throw fileFault(label, reason('file-too-deep', { depth: INPUT_LIMITS.jsonDepth }))
    }
    const document = parseDocument(text, { lineCounter, prettyErrors: false })
    const fault = document.errors[0] ?? document.warnings[0]
    if (fault) {
      const cause = reason('yaml-invalid', { message: fault.message, wideSpace: /[:-][\u00a0\u3000]/.test(text) })
      throw fileFault(label, cause, lineCounter.linePos(fault.pos[0]).line)
    }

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
    if (error instanceof ExplainedError) throw error
    throw fileFault(label, isUndecodable(error) ? reason('file-not-unicode') : reasonOf(error))
  }
}
