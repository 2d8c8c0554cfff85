import { careVerbs } from '../care/index.ts'
import { historyVerbs } from '../history/index.ts'
import type { VerbGroup } from '../verb.ts'
import { dispositions, newVerb, waive } from './act.ts'
import { check } from './check.ts'
import { gate } from './gate.ts'
import { migrate } from './migrate.ts'
import { list, show, status } from './read.ts'
import { verify } from './verify.ts'

export const outcomeVerbs: VerbGroup = {
  name: 'outcome',
  summary: 'Whether a task is really done, from evidence. What was learned on the way is under `findings`.',
  verbs: [
    status,
    list,
    show,
    newVerb,
    check,
    verify,
    ...dispositions,
    waive,
    gate,
    ...historyVerbs,
    migrate,
    ...careVerbs,
  ],
  defaultVerb: 'status',
}
