import type * as z from 'zod'
import { oneLine } from '../domain/wording.ts'

export const fieldName = (path: readonly PropertyKey[]): string =>
  oneLine(
    path
      .map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index > 0 ? '.' : ''}${String(step)}`))
      .join(''),
    120,
  )

/** Each fault as "field: cause". Parse with `reportInput`. No value is quoted: the file may hold anything. */
export function faultsOf({ issues }: z.ZodError): string[] {
  return issues.flatMap((issue) => {
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => `${fieldName([...issue.path, key])}: no such field`)
    const cause =
      issue.input === undefined && issue.code !== 'custom'
        ? 'missing'
        : issue.message.replace(/^Invalid (?:input|option): /, '')
    return issue.path.length > 0 ? `${fieldName(issue.path)}: ${cause}` : cause
  })
}

/** V8's own message quotes the text around the fault, which may be anything. */
export function jsonFault(error: unknown, hasLines: boolean): string {
  const { message } = error as Error
  const [, line, column] = /\(line (\d+) column (\d+)\)$/.exec(message) ?? []
  const [, token] = /^Unexpected token '(.)'/u.exec(message) ?? []
  if (line) return `not valid JSON, at ${hasLines ? `line ${line}, ` : ''}column ${column}`
  return `not valid JSON, ${token ? `at an unexpected ${JSON.stringify(token)}` : message.startsWith('Unexpected end') ? 'because it is empty or cut short' : 'as a whole'}`
}
