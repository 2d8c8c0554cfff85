// A lesson as a finding states it. Together they must fit what is told before work on code.
import { inEnglish, reason, type Reason } from '../reasons/reason.ts'
import type { TestResult } from '../test-run.ts'
import { oneLine } from '../wording.ts'
import { lessonSchema, type Cited, type Finding, type Lesson } from './records.ts'
import { dataBehind } from './wording.ts'

/** In the order in which they are told. */
export const TOPICS: readonly Lesson['topic'][] = ['test-command', 'old-failures', 'slow-suite', 'flaky-tests']

/** Characters: of all statements with their ids and labels, of one id and label, of the names in one statement, and of one name. */
const ROOM = { all: 365, entry: 44, leastNames: 50, flakyNames: 80, name: 120 }
const COMMAND_CHARACTERS = 400
const DETAILS_CHARACTERS = 8_000

/** Tests of one file or class share the start of their ids, which is then written once. */
function grouped(ids: readonly string[]): string {
  const start = /^.*(?:::|[.#>/] ?)/.exec(ids[0] ?? '')?.[0] ?? ''
  const shares = ids.length > 1 && start !== '' && ids.every((id) => id.startsWith(start))
  return shares ? `${start}{${ids.map((id) => id.slice(start.length)).join(', ')}}` : ids.join(', ')
}

function namesWithin(
  room: number,
  tests: readonly Pick<TestResult, 'id' | 'subtestOf'>[],
): { names: string; more: number } {
  const ids = [...new Set(tests.map(({ id, subtestOf }) => oneLine(subtestOf ?? id, ROOM.name)))]
  for (let count = ids.length; count > 0; count--) {
    const shown = ids.slice(0, count)
    const names = [shown.join(', '), grouped(shown)].find(({ length }) => length <= room)
    if (names) return { names, more: ids.length - count }
  }
  return { names: `…${ids[0]?.slice(-room).toWellFormed()}`, more: ids.length - 1 }
}

/** Old failures get the room that the `others` leave. */
export function claimOfLesson(lesson: Lesson, others: readonly Lesson[] = []): Reason {
  if (lesson.topic === 'test-command') {
    const notThis = lesson.notThis && oneLine(lesson.notThis, COMMAND_CHARACTERS)
    return reason('lesson-test-command', { command: oneLine(lesson.command, COMMAND_CHARACTERS), notThis })
  }
  if (lesson.topic === 'slow-suite') return reason('lesson-slow-suite', { seconds: lesson.seconds })
  if (lesson.topic === 'flaky-tests') return reason('lesson-flaky-tests', namesWithin(ROOM.flakyNames, lesson.tests))
  const wordsAround = reason('lesson-old-failures', { names: '', more: 10 })
  const taken = [wordsAround, ...others.map((other) => claimOfLesson(other))].map(
    (claim) => inEnglish(claim).length + ROOM.entry,
  )
  const room = taken.reduce((left, length) => left - length, ROOM.all)
  return reason('lesson-old-failures', namesWithin(Math.max(room, ROOM.leastNames), lesson.tests))
}

export function detailsOfLesson(lesson: Lesson): string | undefined {
  if (lesson.topic === 'test-command') return undefined
  if (lesson.topic === 'slow-suite') return lesson.command
  const lines = lesson.tests.map(({ id, cause }) =>
    [oneLine(id, 200), oneLine(cause ?? '', 200)].filter(Boolean).join(': '),
  )
  return lines.join('\n').slice(0, DETAILS_CHARACTERS).toWellFormed()
}

/** The lesson that a finding states. Another finding may cite the same run, and states none. */
export function lessonOf({ statement }: Pick<Finding, 'statement'>, [first]: readonly Cited[]): Lesson | undefined {
  const { lesson, wordings } = first?.source.metadata ?? {}
  return dataBehind(statement, wordings?.statement) && lessonSchema.safeParse(lesson).data
}
