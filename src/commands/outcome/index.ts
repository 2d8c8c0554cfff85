import type { VerbGroup } from '../verb.ts'

export const outcomeVerbs: VerbGroup = { name: 'outcome', summary: 'Whether a task is really done, from evidence.', defaultVerb: 'status', verbs: [] }
