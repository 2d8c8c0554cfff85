import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import type { AnySchema, ValidateFunction } from 'ajv'
import type { Specification } from '../domain/criterion.ts'
import { LedgerError, messageOf } from '../domain/errors.ts'
import type { Fact } from '../domain/fact.ts'
import { INPUT_LIMITS } from '../domain/limits.ts'
import { oneLine } from '../domain/wording.ts'
import { confinePath } from './paths.ts'
import { readSmallText } from './project-files.ts'

export type FileSpecification = Extract<
  Specification,
  { kind: 'file-exists' | 'file-absent' | 'file-digest' | 'json-schema' }
>

async function digestFile(file: string): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer)
  return hash.digest('hex')
}

export async function compileJsonSchema(schema: unknown): Promise<ValidateFunction> {
  const draft = String((schema as { $schema?: unknown } | null)?.$schema)
  const Validator = draft.includes('2020-12')
    ? (await import('ajv/dist/2020.js')).Ajv2020
    : draft.includes('2019-09')
      ? (await import('ajv/dist/2019.js')).Ajv2019
      : (await import('ajv')).Ajv
  try {
    if ((schema as { $async?: unknown } | null)?.$async) throw new Error('$async is not supported')
    return new Validator({ strict: false, logger: false, validateFormats: false }).compile(
      schema as AnySchema,
    ) as ValidateFunction
  } catch (error) {
    throw new LedgerError('invalid-input', `the JSON Schema is invalid: ${messageOf(error)}`)
  }
}

/** Why the document does not match. It names places and rules, never the document's content. */
async function schemaFault(file: string, schema: unknown): Promise<string | undefined> {
  const validate = await compileJsonSchema(schema)
  const text = readSmallText(file, INPUT_LIMITS.criterionFileBytes)
  if (text === undefined)
    throw new Error(`it is unreadable or larger than ${INPUT_LIMITS.criterionFileBytes / 2 ** 20} MiB`)
  let document: unknown
  try {
    document = JSON.parse(text)
  } catch {
    return 'is not valid JSON'
  }
  if (validate(document)) return undefined
  const { instancePath, message } = validate.errors?.[0] ?? {}
  return oneLine(`does not match its schema: ${instancePath || 'the document'} ${message}`, 200)
}

/** Looks at the file that a criterion names. Throws where it cannot tell, as for a path that leads out of the workspace. */
export async function probeFile(root: string, specification: FileSpecification): Promise<Fact> {
  const { path } = specification
  const file = await confinePath(root, path)
  const stats = await stat(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error
  })
  if (specification.kind === 'json-schema') {
    const fault = stats?.isFile() ? await schemaFault(file, specification.schema) : 'does not exist'
    return {
      kind: 'verifier',
      providerId: 'json-schema',
      verdict: fault ? 'fail' : 'pass',
      detail: `${path} ${fault ?? 'matches its schema'}`,
    }
  }
  if (specification.kind === 'file-digest' && stats?.isFile())
    return { kind: 'file-state', path, exists: true, sizeBytes: stats.size, digest: await digestFile(file) }
  return { kind: 'file-state', path, exists: stats !== undefined }
}
