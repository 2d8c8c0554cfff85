// Turns what someone points at into stamped evidence. What cannot be found is kept as their word.
import { relative, resolve, sep } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { LedgerError } from '../../domain/errors.ts'
import { citeLines, describeLines, hashOfLines, parsePlace } from '../../domain/findings/cited-lines.ts'
import { lookalikesOf } from '../../domain/findings/changed-lines.ts'
import { derivedId, type Cited, type Source } from '../../domain/findings/records.ts'
import { refusal } from '../../domain/findings/refusal.ts'
import type { Pointer } from '../../domain/findings/requests.ts'
import { normaliseText } from '../../domain/findings/states.ts'
import { estimateTokens } from '../../domain/findings/tokens.ts'
import { sha256 } from '../../domain/ids.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { ExplainedError, reasonOf } from '../../domain/reasons/explained-error.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import { redactSecrets, redactSecretsIn } from '../../domain/redaction.ts'
import { oneLine } from '../../domain/wording.ts'
import { sources } from '../../persistence/findings/tables.ts'
import { git } from '../../workspace/git.ts'
import { isWithin, realPathOf } from '../../workspace/paths.ts'
import type { Caller, Visit, Witnessed } from './caller.ts'
import type { Environment } from './environment.ts'
import { newestRun, observedRuns } from './observed-runs.ts'

type Stamp = Pick<Source, 'sourceKind' | 'sourceRef'> & Partial<Source>
/** Throws, with the cause, where the source cannot be found. */
type Locator = (visit: Visit, ref: string, environment: Environment) => Promise<Stamp[]>

const { excerptCharacters } = FINDING_LIMITS
const notLocated = (why: Reason): Error => new ExplainedError('invalid-input', why)
const logged = ({ sessionId, seq, time }: Witnessed): Partial<Source> => ({
  locator: `${sessionId}#${seq}`,
  capturedAt: new Date(time).toISOString(),
})

/** What decoding as UTF-8 makes of text in another encoding. */
const UNDECODED = /[\0\uFFFD]/

/** In a file of another encoding only plain ASCII reads the same: other bytes may be valid UTF-8 by chance. */
const isGarbled = (text: string, lines: readonly string[]): boolean =>
  /[^\t\n -~]/.test(text) && lines.some((line) => UNDECODED.test(line))

function stampOfLines(lines: readonly string[], path: string, first: number, last: number): Partial<Source> {
  if (first < 1 || last < first || last > lines.length)
    throw notLocated(reason('source-too-short', { path, lines: lines.length }))
  const { cited, hash } = citeLines(lines, first, last)
  const locator = describeLines(first, cited.count)
  if (cited.characters === 0) throw notLocated(reason('source-blank', { place: `${path}:${locator}` }))
  const text = lines.slice(first - 1, last).join('\n')
  if (isGarbled(text, lines)) throw notLocated(reason('source-not-utf8', { path }))
  // Lines from the middle of a key look like nothing.
  const inKey = /BEGIN/.test(lines.slice(0, first).findLast((line) => line.includes('PRIVATE KEY')) ?? '')
  const excerpt = inKey ? null : redactSecrets(text.trim()).slice(0, excerptCharacters)
  const lookalikes = lookalikesOf(lines, cited, excerpt)
  return { locator, excerpt, contentHash: hash, metadata: { file: { ...cited, lookalikes } } }
}

const fileAs =
  (sourceKind: Source['sourceKind']): Locator =>
  async ({ project: { root }, place: { cwd } }, ref, environment) => {
    const { path, first, last = 0 } = parsePlace(ref)
    const file = await realPathOf(resolve(cwd, path))
    if (!isWithin(root, file)) throw notLocated(reason('source-outside', { path }))
    const sourceRef = relative(root, file).replaceAll(sep, '/')
    const lines = await environment.lines(sourceRef)
    if (!lines)
      throw notLocated(reason('source-unreadable', { path, mebibytes: FINDING_LIMITS.citedFileBytes / 2 ** 20 }))
    const stamp = { sourceKind, sourceRef, revision: (await environment.value({ kind: 'commit' })) ?? null }
    if (first === undefined) return [{ ...stamp, contentHash: hashOfLines(lines), metadata: { file: 'whole' } }]
    return [{ ...stamp, ...stampOfLines(lines, path, first, last) }]
  }

const command: Locator = async (visit, ref) => {
  const { checks, run } = await observedRuns(visit, ref)
  if (checks.length > 0) return checks
  if (!run) throw notLocated(reason('source-never-ran'))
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

function messageWith({ witness }: Caller, words: string): Witnessed | undefined {
  const quote = normaliseText(words.replace(/^["“「](.*)["”」]$/s, '$1'))
  for (const message of witness?.personMessages() ?? []) {
    const said = normaliseText(message.text)
    // A word or two can be found in any message.
    if (said === quote || (estimateTokens(quote) >= 4 && said.includes(quote))) return message
  }
  return undefined
}

/** What kind of evidence a bare text is, if the session has seen it. */
export function kindOfWitnessed(caller: Caller, text: string): 'command' | 'user' | undefined {
  if (newestRun(caller, text)) return 'command'
  return messageWith(caller, text) && 'user'
}

const user: Locator = async (visit, ref) => {
  const stamp = {
    sourceKind: 'user_statement',
    sourceRef: 'the user',
    excerpt: redactSecrets(ref).slice(0, excerptCharacters),
  } as const
  if (visit.actor.type === 'user') return [stamp]
  const message = messageWith(visit, ref)
  if (!message) throw notLocated(reason('source-never-said'))
  return [{ ...stamp, ...logged(message), contentHash: sha256(message.text) }]
}

const commit: Locator = async ({ project, place }, ref) => {
  const output = await git(place.programs, ['rev-parse', '--quiet', '--verify', `${ref.replace(/^-+/, '')}^{commit}`], {
    cwd: project.root,
    accept: [0, 1],
  })
  const id = /^[0-9a-f]{40,64}$/.exec(output.toString().trim())?.[0]
  if (!id) throw notLocated(reason('source-no-commit'))
  return [{ sourceKind: 'git_commit', sourceRef: id, revision: id }]
}

const OF_THIS_PROJECT = `WHERE id = ? AND EXISTS (
  SELECT 1 FROM finding_evidence JOIN findings ON findings.id = finding_id WHERE evidence_id = evidence.id AND project_id = ?)`

const stored: Locator = async (visit, ref) => {
  const found = await visit.read(({ sql, projectId }) => sources.select(sql, OF_THIS_PROJECT, ref, projectId))
  if (found.length === 0) throw notLocated(reason('source-no-evidence'))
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

/** A run or a statement that nobody saw is not filed as one. */
const NEEDS_WITNESS: readonly string[] = ['command', 'user', 'commit', 'evidence', 'experiment_run']

function asTheirWord({ kind, ref }: Pointer, why: Reason): Stamp {
  const sourceKind = NEEDS_WITNESS.includes(kind) ? 'other' : (kind as Source['sourceKind'])
  const metadata = {
    located: false,
    problem: redactSecrets(inEnglish(why)),
    wordings: { problem: redactSecretsIn(why) },
  }
  return { sourceKind, sourceRef: ref, metadata }
}

async function stampsOf(visit: Visit, environment: Environment, pointer: Pointer): Promise<Stamp[]> {
  const locator = LOCATORS[pointer.kind]
  if (!locator) return [asTheirWord(pointer, reason('source-not-checkable'))]
  try {
    return await locator(visit, pointer.ref, environment)
  } catch (error) {
    if (error instanceof LedgerError && error.code === 'storage-error') throw error
    const why = reasonOf(error)
    if (visit.actor.type !== 'user') return [asTheirWord(pointer, why)]
    // A person has mistyped, and would rather try again.
    throw refusal(reason('finding-cannot-cite', { ref: oneLine(redactSecrets(pointer.ref), 200), why }))
  }
}

/** A commit or an edit that leaves the cited lines alone does not make them another source. */
function sourceIdOf(projectKey: string, content: Omit<Source, 'id' | 'capturedAt' | 'createdAt'>): string {
  const { file, wordings: _data, ...rest } = content.metadata
  const metadata = { ...rest, file: typeof file === 'object' ? { ...file, lookalikes: undefined } : file }
  return derivedId('source', projectKey, { ...content, revision: null, metadata })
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
      const source = { id: sourceIdOf(visit.project.key, content), capturedAt: createdAt, createdAt, ...content }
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
