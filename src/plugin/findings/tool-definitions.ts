// What the model is told of the tools, in every request. A test holds the total to 3,500 characters.

const text = (description?: string): object => ({ type: 'string', ...(description && { description }) })
const oneOf = (choices: string): object => ({ type: 'string', enum: choices.split(' ') })
const object = (required: string[], properties: object): object => ({ type: 'object', properties, required })

const claimKind = oneOf('observation diagnosis constraint decision procedure')
const evidence = {
  type: 'array',
  items: object(['kind', 'ref'], {
    kind: oneOf('file command user commit url other'),
    ref: text('file: path:line or path:first-last. command: exactly as you ran it. user: their exact words'),
    relation: oneOf('supports contradicts context'),
  }),
}

export const TOOLS = [
  {
    name: 'finding_record',
    description:
      'Save one lasting, non-obvious lesson about this project for later sessions: a cause, constraint, decision, procedure or dead end. ' +
      'Not task progress. Cite evidence: the ledger checks it, and notices when cited lines change. ' +
      "A constraint or decision that cites the user's own words becomes a standing rule for every task.",
    parameters: object(['statement', 'claim_kind'], {
      statement: text('One self-contained claim, at most 1000 characters'),
      claim_kind: claimKind,
      details: text(),
      evidence,
      tags: { type: 'array', items: text() },
      match: {
        type: 'object',
        additionalProperties: true,
        description:
          'Only if it holds under conditions, e.g. {"os":"linux","branch":"main","node":">=20","dep.react":"18","file":"a.cfg"}. Never guess',
      },
      revalidate_on: {
        type: 'array',
        items: oneOf('code_change config_change dependency_change runtime_change branch_change'),
      },
    }),
  },
  {
    name: 'finding_search',
    description:
      'Search what earlier sessions learned about this project, by keywords. Use it before debugging something that may be known.',
    parameters: object(['query'], {
      query: text(),
      limit: { type: 'integer' },
      include_history: { type: 'boolean' },
      given: {
        type: 'object',
        additionalProperties: true,
        description: 'Values for conditions such as task, runtime.backend',
      },
    }),
  },
  {
    name: 'finding_get',
    description: 'Read a finding with its evidence, relations and history.',
    parameters: object(['id'], { id: text() }),
  },
  {
    name: 'finding_update',
    description:
      'Correct a finding. supersede: replace it with a new statement, or with other_id. refute: it is wrong. ' +
      'revalidate: it still holds; cite fresh evidence. assess: set state. relate: give relation and other_id. propose_rule: suggest it for AGENTS.md.',
    parameters: object(['id', 'action', 'reason'], {
      id: text(),
      action: oneOf('add_evidence supersede refute revalidate assess withdraw relate propose_rule'),
      reason: text(),
      statement: text(),
      details: text(),
      evidence,
      state: oneOf('provisional supported contested inconclusive not_applicable'),
      relation: oneOf('derived_from contradicts duplicate_of related_to'),
      other_id: text(),
    }),
  },
] as const

export type ToolName = (typeof TOOLS)[number]['name']
