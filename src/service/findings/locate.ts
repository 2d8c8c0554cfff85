// Turns what someone points at into stamped evidence. What cannot be found is kept as their word.
import { relative, resolve, sep } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { LedgerError, messageOf } from '../../domain/errors.ts'
import { citeLines, describeLines, hashOfLines, parsePlace } from '../../domain/findings/cited-lines.ts'
import { derivedId, type Cited, type Source } from '../../domain/findings/records.ts'
import type { Pointer } from '../../domain/findings/requests.ts'
import { normaliseText } from '../../domain/findings/states.ts'
import { estimateTokens } from '../../domain/findings/terms.ts'
import { sha256 } from '../../domain/ids.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import { sources } from '../../persistence/findings/tables.ts'
import { git } from '../../workspace/git.ts'
import { confinePath } from '../../workspace/paths.ts'
import type { Visit, Witnessed } from './caller.ts'
import type { Environment } from './environment.ts'
import { observedRuns } from './observed-runs.ts'

type Stamp = Pick<Source, 'sourceKind' | 'sourceRef'> & Partial<Source>
/** Throws, with the cause, where the source cannot be found. */
type Locator = (visit: Visit, ref: string, environment: Environment) => Promise<Stamp[]>

const { excerptCharacters } = FINDING_LIMITS
const logged = ({ sessionId, seq, time }: Witnessed): Partial<Source> => ({
  locator: `${sessionId}#${seq}`,
  capturedAt: new Date(time).toISOString(),
})

const fileAs =
  (sourceKind: Source['sourceKind']): Locator =>
  async ({ project: { root }, place: { cwd } }, ref, environment) => {
    const { path, first, last = 0 } = parsePlace(ref)
    const sourceRef = relative(root, await confinePath(root, resolve(cwd, path))).replaceAll(sep, '/')
    const lines = await environment.lines(sourceRef)
    if (!lines)
      throw new Error(`${path} is not a readable file of at most ${FINDING_LIMITS.citedFileBytes / 2 ** 20} MiB`)
    const stamp = { sourceKind, sourceRef, revision: (await environment.value({ kind: 'commit' })) ?? null }
    if (first === undefined) return [{ ...stamp, contentHash: hashOfLines(lines), metadata: { file: 'whole' } }]
    if (first < 1 || last < first || last > lines.length) throw new Error(`${path} has ${plural(lines.length, 'line')}`)
    const { cited, hash } = citeLines(lines, first, last)
    if (cited.characters === 0) throw new Error(`${ref} is blank`)
    // Lines from the middle of a key look like nothing.
    const inKey = /BEGIN/.test(lines.slice(0, first).findLast((line) => line.includes('PRIVATE KEY')) ?? '')
    const excerpt = inKey
      ? null
      : redactSecrets(
          lines
            .slice(first - 1, last)
            .join('\n')
            .trim(),
        ).slice(0, excerptCharacters)
    return [
      { ...stamp, locator: describeLines(first, cited.count), excerpt, contentHash: hash, metadata: { file: cited } },
    ]
  }

const command: Locator = async (visit, ref) => {
  const { checks, run } = await observedRuns(visit, ref)
  if (checks.length > 0) return checks
  if (!run) throw new Error('the ledger saw no such command finish; give the command line exactly as it ran')
  const excerpt = redactSecrets(stripVTControlCharacters(run.text)).trim().slice(-excerptCharacters)
  return [
    {
      sourceKind: 'experiment_run',
      sourceRef: run.command.slice(0, FINDING_LIMITS.referenceCharacters),
      ...logged(run),
      excerpt,
      contentHash: sha256(run.text),
    },
  ]
}

const user: Locator = async ({ actor, witness }, ref) => {
  const stamp = {
    sourceKind: 'user_statement',
    sourceRef: 'the user',
    excerpt: redactSecrets(ref).slice(0, excerptCharacters),
  } as const
  if (actor.type === 'user') return [stamp]
  const quote = normaliseText(ref.replace(/^["“「](.*)["”」]$/s, '$1'))
  for (const message of witness?.personMessages() ?? []) {
    const said = normaliseText(message.text)
    // A word or two can be found in any message.
    if (said === quote || (estimateTokens(quote) >= 4 && said.includes(quote)))
      return [{ ...stamp, ...logged(message), contentHash: sha256(message.text) }]
  }
  throw new Error('no message of the user holds these words; quote a whole phrase exactly')
}

const commit: Locator = async ({ project, place }, ref) => {
  const output = await git(place.programs, ['rev-parse', '--quiet', '--verify', `${ref.replace(/^-+/, '')}^{commit}`], {
    cwd: project.root,
    accept: [0, 1],
  })
  const id = /^[0-9a-f]{40,64}$/.exec(output.toString().trim())?.[0]
  if (!id) throw new Error('the repository has no such commit')
  return [{ sourceKind: 'git_commit', sourceRef: id, revision: id }]
}

const OF_THIS_PROJECT = `WHERE id = ? AND EXISTS (
  SELECT 1 FROM finding_evidence JOIN findings ON findings.id = finding_id WHERE evidence_id = evidence.id AND project_id = ?)`

const stored: Locator = async (visit, ref) => {
  const found = await visit.read(({ sql, projectId }) => sources.select(sql, OF_THIS_PROJECT, ref, projectId))
  if (found.length === 0) throw new Error('no finding of this project has evidence with this id')
  return found
}

const LOCATORS: Partial<Record<Pointer['kind'], Locator>> = {
  file: fileAs('file'),
  log: fileAs('log'),
  document: fileAs('document'),
  screenshot: fileAs('screenshot'),
  command,
  user,
  commit,
  evidence: stored,
}

const METHODS: Partial<Record<Source['sourceKind'], Cited['method']>> = {
  file: 'code_inspection',
  git_commit: 'code_inspection',
  test_result: 'experiment',
  experiment_run: 'experiment',
  log: 'runtime_observation',
  screenshot: 'runtime_observation',
  user_statement: 'user_assertion',
  url: 'external_reference',
  document: 'external_reference',
}

async function stampsOf(visit: Visit, environment: Environment, { kind, ref }: Pointer): Promise<Stamp[]> {
  const locator = LOCATORS[kind]
  // A run or a statement that nobody saw is not filed as one.
  const sourceKind =
    kind === 'command' || kind === 'user' || kind === 'commit' || kind === 'evidence' || kind === 'experiment_run'
      ? 'other'
      : kind
  const word = (problem: string): Stamp[] => [
    { sourceKind, sourceRef: ref, metadata: { located: false, problem: redactSecrets(problem) } },
  ]
  return (
    locator?.(visit, ref, environment).catch((error: unknown) => {
      if (error instanceof LedgerError && error.code === 'storage-error') throw error
      // A person has mistyped, and would rather try again.
      if (visit.actor.type === 'user')
        throw new LedgerError(
          'invalid-input',
          `cannot cite "${oneLine(redactSecrets(ref), 200)}": ${messageOf(error)}.`,
        )
      return word(messageOf(error))
    }) ?? word('the ledger cannot open such a source')
  )
}

export async function locate(
  visit: Visit,
  environment: Environment,
  pointers: readonly Pointer[],
  bearing: Cited['relation'] = 'supports',
): Promise<Cited[]> {
  const createdAt = new Date().toISOString()
  const evidence: Cited[] = []
  for (const pointer of pointers) {
    for (const stamp of await stampsOf(visit, environment, pointer)) {
      const content = {
        locator: null,
        revision: null,
        contentHash: null,
        ...stamp,
        sourceRef: redactSecrets(stamp.sourceRef).toWellFormed(),
        excerpt: stamp.excerpt?.toWellFormed() ?? null,
        metadata: { located: true, ...stamp.metadata },
      }
      // A commit that leaves the cited lines alone does not make them another source.
      const id = derivedId('source', visit.project.key, { ...content, revision: null })
      const source = { id, capturedAt: createdAt, createdAt, ...content }
      const usual = METHODS[source.sourceKind] ?? 'other'
      const method =
        source.sourceKind === 'user_statement' || !source.metadata.located ? usual : (pointer.method ?? usual)
      evidence.push({
        source,
        relation: pointer.relation ?? bearing,
        method,
        rationale: pointer.note ?? null,
        createdAt,
      })
    }
  }
  return evidence
}
