// Steps for the scripted model, and what its requests show of the finding ledger.
export const call = (tool, args) => ({ tool, args })
export const record = (statement, more = {}) =>
  call('finding_record', { statement, claim_kind: 'observation', ...more })

const textOf = ({ content }) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('')
const results = (request) => request.messages.filter(({ role }) => role === 'tool').map(textOf)

export const lastResult = (request) => results(request).at(-1)
export const ourTools = (request) => request.tools.filter((tool) => tool.function.name.startsWith('finding_'))
export const recallsIn = (request) =>
  request.messages.map(textOf).filter((text) => text.includes('Findings from earlier work'))

/** A step that uses the id of a finding that the session has recorded. */
export const withId = (index, step) => (request) =>
  step(
    results(request)
      .flatMap((text) => /^Recorded (olf-\w+)/.exec(text)?.[1] ?? [])
      .at(index),
  )
