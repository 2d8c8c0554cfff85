import * as z from 'zod'
import type { Contract } from '../domain/contract.ts'
import { isTestIntegrity, type Specification } from '../domain/criterion.ts'
import { criterionInputSchema } from '../domain/criterion-input.ts'
import { LedgerError } from '../domain/errors.ts'
import { INPUT_LIMITS } from '../domain/limits.ts'
import { givenText } from '../domain/given-text.ts'
import { nat } from '../domain/primitives.ts'
import { redact, REDACTED, redactSecrets } from '../domain/redaction.ts'
import { listed, oneLine } from '../domain/wording.ts'
import { faultsOf, fieldName, jsonFault } from './faults.ts'
import { withoutRoot } from './scrub.ts'

const CONTRACT_FORMAT = 'outcome-loop.contract.v1'

export const contractFileSchema = z.strictObject({
  schema_version: z.literal(CONTRACT_FORMAT),
  session_id: z.string().optional(),
  goal: z
    .discriminatedUnion(
      'kind',
      [
        z.strictObject({ kind: z.literal('explicit'), text: givenText }),
        z.strictObject({ kind: z.literal('reference'), session_id: givenText, seq: nat }),
      ],
      { error: 'expected {"kind": "explicit", "text": …} or a goal of kind "reference"' },
    )
    .optional(),
  workspace_root: z.string().optional(),
  constraints: z
    .array(z.strictObject({ id: givenText, description: givenText }))
    .max(INPUT_LIMITS.criteriaPerTask)
    .optional(),
  criteria: z.array(criterionInputSchema).max(INPUT_LIMITS.criteriaPerTask).optional(),
})
export type ContractFile = z.output<typeof contractFileSchema>

/** A command must still run, so only secrets and the workspace's own path come out of a specification. */
function portable({ commandDigest: _guessable, ...stated }: Specification, root: string): Specification {
  return JSON.parse(
    JSON.stringify(stated, (_key, value: unknown) =>
      typeof value === 'string' ? withoutRoot(redactSecrets(value), root) : value,
    ),
  ) as Specification
}

function commandWarning(command: unknown, field: string): string | undefined {
  if (typeof command !== 'string') return undefined
  if (command.includes(REDACTED))
    return `The command of ${field} held a secret. Replace ${REDACTED} with a variable before anyone imports it.`
  const [hit] = redact(command.replaceAll('/dev/null', ''), ['path', 'personal-data']).hits
  return hit && `The command of ${field} is written as it must run, with its ${hit.rule}.`
}

/** The file's text, with what its reader should know. It names no workspace: the importer's own is used. */
export function contractFileText({
  sessionId,
  goal,
  scope: { workspaceRoot: root },
  constraints,
  criteria,
}: Contract): { text: string; warnings: string[] } {
  const redacted = new Set<string>()
  function clean(field: string, prose: string): string {
    const { text, hits } = redact(withoutRoot(prose, root), ['secret', 'personal-data', 'path'])
    if (hits.length > 0) redacted.add(field)
    return text
  }

  // The ledger adds test-integrity by itself, and other readers have no verifier for it.
  const stated = criteria
    .filter((criterion) => !isTestIntegrity(criterion))
    .map(({ description, kind, required, severity, specification, freshness }, index) => ({
      description: clean(`criteria[${index}]`, description),
      kind,
      required: required && undefined,
      severity: severity === 'blocking' ? undefined : severity,
      specification:
        specification.kind === 'manual'
          ? { ...specification, prompt: clean(`criteria[${index}]`, specification.prompt) }
          : portable(specification, root),
      freshness,
    }))
  const file = {
    schema_version: CONTRACT_FORMAT,
    session_id: clean('session_id', sessionId),
    goal:
      goal.kind === 'explicit'
        ? { kind: goal.kind, text: clean('goal', goal.text) }
        : { kind: goal.kind, session_id: clean('goal', goal.ref.sessionId), seq: goal.ref.seq },
    constraints: constraints.map(({ id, description }) => ({
      id: clean('constraints', id),
      description: clean('constraints', description),
    })),
    criteria: stated,
  }
  const warnings = stated.flatMap(
    ({ specification }, index) => commandWarning((specification as Specification).command, `criteria[${index}]`) ?? [],
  )
  if (redacted.size > 0)
    warnings.push(
      `What looked like a path or personal data is ${REDACTED} in the wording of ${listed([...redacted], 10)}.`,
    )
  return { text: `${JSON.stringify(file, null, 2)}\n`, warnings }
}

type Members = Record<PropertyKey, unknown>
const at = (value: unknown, path: readonly PropertyKey[]): Members =>
  path.reduce((parent, step) => parent[step] as Members, value as Members)

/** The format ignores unknown keys, and dsh-outcome-loop writes null for a limit that it lacks. Gives the names of the former. */
function dropTolerated(value: unknown, { issues }: z.ZodError): string[] {
  const unknownKeys = issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [],
  )
  const nulls = issues
    .filter(({ input, path }) => input === null && typeof path.at(-1) === 'string')
    .map(({ path }) => path)
  for (const path of [...unknownKeys, ...nulls]) delete at(value, path.slice(0, -1))[path.at(-1) as string]
  return unknownKeys.map(fieldName)
}

/** `ignored` names the unknown keys, so that a mistyped one does not pass unnoticed. */
export function parseContractFile(text: string, label: string): { file: ContractFile; ignored: string[] } {
  const invalid = (message: string): LedgerError => new LedgerError('invalid-input', `${label}: ${message}`)
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    throw invalid(`${jsonFault(error, true)}. The file must be one JSON object, without comments or trailing commas.`)
  }
  const { schema_version: version, criteria } = (value ?? {}) as Members
  if (typeof version === 'string' && version !== CONTRACT_FORMAT) {
    const code = version.startsWith('outcome-loop.contract.') ? 'schema-version-unsupported' : 'invalid-input'
    throw new LedgerError(
      code,
      `${label}: schema_version is "${oneLine(version, 60)}", and \`import\` reads ${CONTRACT_FORMAT}.`,
    )
  }
  if (Array.isArray(criteria) && criteria.length > INPUT_LIMITS.criteriaPerTask)
    throw invalid(`criteria: a task has at most ${INPUT_LIMITS.criteriaPerTask}.`)

  const first = contractFileSchema.safeParse(value, { reportInput: true })
  const ignored = first.error ? dropTolerated(value, first.error) : []
  const { data: file, error } = contractFileSchema.safeParse(value, { reportInput: true })
  if (error)
    throw invalid(
      `${faultsOf(error).slice(0, 5).join('; ')}${ignored.length > 0 ? `. Unknown keys: ${listed(ignored)}` : ''}.`,
    )
  const unfinished =
    file.criteria?.findIndex(
      ({ specification }) => 'command' in specification && specification.command?.includes(REDACTED),
    ) ?? -1
  if (unfinished >= 0)
    throw invalid(
      `criteria[${unfinished}].specification.command: replace ${REDACTED} with the variable that holds the secret.`,
    )
  return { file, ignored }
}
