import type { VerbGroup } from '../verb.ts'

export const findingVerbs: VerbGroup = { name: 'findings', summary: 'What was learned in this project, with its evidence.', defaultVerb: 'help', verbs: [] }
