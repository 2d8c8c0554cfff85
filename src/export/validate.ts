import { createReadStream } from 'node:fs'
import { LedgerError } from '../domain/errors.ts'
import { EXPORT_LIMITS } from '../domain/limits.ts'
import { faultsOf, jsonFault } from './faults.ts'
import { EXPORT_FORMAT, exportRecordSchema } from './schema.ts'

interface NamedFile {
  path: string
  /** As it was typed. */
  label: string
}

export interface Validation {
  records: number
  faultCount: number
  /** The first of them, each as "line N: field: cause". */
  faults: string[]
}

function faultsOfLine(line: string): string[] {
  let value: unknown
  try {
    value = JSON.parse(line)
  } catch (error) {
    return [jsonFault(error, false)]
  }
  const version = (value as { schema_version?: unknown } | null)?.schema_version
  // Under another version every field may differ, and one fault says it all.
  if (typeof version === 'string' && version !== EXPORT_FORMAT) return [`schema_version: expected "${EXPORT_FORMAT}"`]
  const { error } = exportRecordSchema.safeParse(value, { reportInput: true })
  return error ? faultsOf(error) : []
}

/** Not `readline`, which would hold a line of any length. */
async function* linesOf({ path, label }: NamedFile): AsyncGenerator<string[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  const decode = (bytes?: Buffer): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined })
    } catch {
      throw new LedgerError('invalid-input', `${label} is not UTF-8 text. Save it as UTF-8.`)
    }
  }
  let [rest, count] = ['', 0]
  for await (const bytes of createReadStream(path)) {
    const lines = (rest + decode(bytes as Buffer)).split('\n')
    rest = lines.pop() ?? ''
    count += lines.length
    yield lines
    if (rest.length > EXPORT_LIMITS.documentBytes)
      throw new LedgerError(
        'invalid-input',
        `${label}: line ${count + 1} is longer than ${EXPORT_LIMITS.documentBytes / 2 ** 20} MiB.`,
      )
  }
  yield [rest + decode()]
}

/** Checks every line against the strict schema. Blank lines are no records, and no faults. */
export async function validateExport(file: NamedFile, onRecords?: (count: number) => void): Promise<Validation> {
  const result: Validation = { records: 0, faultCount: 0, faults: [] }
  let number = 0
  for await (const lines of linesOf(file)) {
    for (const line of lines) {
      number++
      if (line.trim() === '') continue
      if (result.records++ === 0 && /^\s*(?:\[|\{\s*$)/.test(line)) {
        throw new LedgerError(
          'invalid-input',
          `${file.label}: line ${number}: this is a JSON document, but an export has one whole record on each line.`,
        )
      }
      for (const fault of faultsOfLine(line))
        if (result.faultCount++ < EXPORT_LIMITS.faultsListed) result.faults.push(`line ${number}: ${fault}`)
    }
    onRecords?.(result.records)
  }
  return result
}
