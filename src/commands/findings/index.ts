import type { VerbGroup } from '../verb.ts'
import { claimVerbs } from './claims.ts'
import { documentVerbs } from './documents.ts'
import { managingVerbs } from './managing.ts'
import { projectVerbs } from './project.ts'
import { readingVerbs } from './reading.ts'
import { transferVerbs } from './transfer.ts'

export const findingVerbs: VerbGroup = {
  name: 'findings',
  summary: 'What was learned in this project, with its evidence.',
  defaultVerb: 'list',
  verbs: [...readingVerbs, ...claimVerbs, ...managingVerbs, ...projectVerbs, ...documentVerbs, ...transferVerbs],
}
