// Which findings an occasion calls for, most urgent first. Whether they hold, and fit the budget, is decided afterwards.
import { tellsHowToTest } from '../../domain/findings/code-work.ts'
import { TOPICS } from '../../domain/findings/lesson-claims.ts'
import type { Finding } from '../../domain/findings/records.ts'
import type { Filter } from '../../domain/findings/requests.ts'
import { shortId } from '../../domain/ids.ts'
import {
  alwaysRecalled,
  findingsWithPrefix,
  selectCitingFile,
  selectMatching,
} from '../../persistence/findings/catalogue.ts'
import { heldLessons } from '../../persistence/findings/lessons.ts'
import { findingById } from '../../persistence/findings/tables.ts'
import type { Book } from '../finding-journal/journal.ts'
import { latestVersionOf } from './look-up.ts'
import { relevantTo } from './rank.ts'
import { likeWithLike, rewordingsAmong } from './tidy.ts'

/** What has happened since the model was last told anything. */
export interface Occasion {
  /** What a person, or the agent that started a subagent, has just asked. */
  prompts?: readonly string[]
  /** The absolute paths of files that the agent has just read or edited. */
  files?: readonly string[]
  /** Work on code is about to begin. */
  beginsWork?: boolean
  /** By short id, the findings that the model has in its context, with the label that it last saw. */
  inContext?: ReadonlyMap<string, string>
}

export type Cause = 'correction' | 'work' | 'always' | 'relevant'

export interface Candidate {
  cause: Cause
  /** They say the same, so the best of them speaks for all. */
  wordings: Finding[]
  /** The prompt or a file is about it. */
  isRelevant: boolean
}

const RECALLABLE: Filter = { lifecycleState: 'current', retrievalPolicies: ['always', 'relevant'] }
const CONSIDERED = 50
const TEST_WORDS = ['test', 'spec', 'suite', 'pytest', 'vitest', 'jest', 'rspec', 'phpunit', 'ctest', '测试', '单测']

const byIds = ({ sql }: Book, ids: readonly string[]): Finding[] => ids.flatMap((id) => findingById(sql, id) ?? [])

const lessonsIn = ({ sql, projectId }: Book): Finding[] =>
  [...heldLessons(sql, projectId)]
    .sort(([a], [b]) => TOPICS.indexOf(a.topic) - TOPICS.indexOf(b.topic))
    .map(([, finding]) => finding)

/** What the ledger has learned itself, and then what others have recorded on running the tests. */
function onTesting(book: Book): Finding[] {
  const phrases = TEST_WORDS.map((word) => [word])
  const holders = (filter: Filter): string[] =>
    selectMatching(book.sql, book.projectId, filter, phrases).ids(CONSIDERED)
  const ids = new Set([...holders({ ...RECALLABLE, claimKind: 'procedure' }), ...holders(RECALLABLE)])
  return [...lessonsIn(book), ...byIds(book, [...ids]).filter(tellsHowToTest)].filter(
    ({ retrievalPolicy, epistemicState }) => retrievalPolicy === 'relevant' && epistemicState !== 'refuted',
  )
}

/** `files` start at the project's root here. */
export function candidatesFor(book: Book, occasion: Occasion): Candidate[] {
  const { prompts = [], files = [], beginsWork, inContext = new Map() } = occasion
  const { sql, projectId } = book
  const known = [...inContext.keys()].flatMap((id) => findingsWithPrefix(sql, projectId, id).slice(0, 1))
  const successors = known
    .map((finding) => latestVersionOf(book, finding))
    .filter(
      ({ id, lifecycleState, retrievalPolicy }) =>
        !inContext.has(shortId(id)) && lifecycleState === 'current' && retrievalPolicy !== 'never',
    )
  const relevant = [
    ...successors,
    ...prompts.flatMap((prompt) => relevantTo(book, prompt)),
    ...files.flatMap((path) => byIds(book, selectCitingFile(sql, projectId, RECALLABLE, path).ids(CONSIDERED))),
  ]
  const called: [Cause, Finding[]][] = [
    ['always', prompts.length > 0 ? alwaysRecalled(sql, projectId, CONSIDERED) : []],
    ['relevant', relevant],
    ['work', beginsWork ? onTesting(book) : []],
  ]
  const causes = new Map<string, { cause: Cause; finding: Finding }>()
  for (const [cause, found] of called)
    for (const finding of found)
      if (!causes.has(finding.id) && !inContext.has(shortId(finding.id))) causes.set(finding.id, { cause, finding })

  const fresh = [...causes.values()].map(({ finding }) => finding)
  const kindOf = (finding: Finding): string => `${likeWithLike(finding)} ${finding.retrievalPolicy}`
  // A rewording of what the model has is no news.
  const current = fresh.length > 0 ? known.filter(({ lifecycleState }) => lifecycleState === 'current') : []
  const groups = rewordingsAmong(book, [...fresh, ...current], kindOf).filter((group) =>
    group.every(({ id }) => causes.has(id)),
  )
  return [
    ...known.map((finding): Candidate => ({ cause: 'correction', wordings: [finding], isRelevant: true })),
    ...groups.map((wordings) => ({
      cause: causes.get(wordings[0]?.id ?? '')?.cause ?? 'relevant',
      wordings,
      isRelevant: wordings.some(({ id }) => relevant.some((finding) => finding.id === id)),
    })),
  ]
}
