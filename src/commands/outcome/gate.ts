import { gateSchema } from '../../domain/config.ts'
import { LedgerError } from '../../domain/errors.ts'
import { didYouMean, oneLine } from '../../domain/wording.ts'
import type { Verb } from '../verb.ts'

const MEANINGS = {
  observe: 'the ledger watches, and runs nothing',
  verify: 'the ledger runs the checks that the agent left out',
  enforce: 'the ledger runs the checks that the agent left out, and sends it back until they pass',
}
const SOURCES = { environment: 'set by OUTCOME_GATE', project: 'set for this project', settings: 'from your settings' }

export const gate: Verb = {
  name: 'gate',
  usage: '[observe|verify|enforce|default]',
  summary: "Show or set this project's gate",
  details:
    'It is kept in your home, not in the project. `default` goes back to your settings, and OUTCOME_GATE overrides both.',
  words: [0, 1],
  async run({ words: [typed] }, call) {
    const { chooseGate, gateHere } = await import('../../service/tasks/project-gate.ts')
    if (typed !== undefined) {
      call.requirePerson('gate')
      const chosen = gateSchema.safeParse(typed).data
      if (!chosen && typed !== 'default') {
        const hint = didYouMean(typed, gateSchema.options)
        throw new LedgerError(
          'invalid-input',
          `"${oneLine(typed, 40)}" is no gate: give observe, verify, enforce or default.${hint}`,
        )
      }
      await chooseGate(call.ledger, call.place, chosen)
    }
    const here = await gateHere(call.ledger, call.place)
    return {
      text: `${here.gate} (${SOURCES[here.source]}): ${MEANINGS[here.gate]}.`,
      json: here,
      card: { kind: 'gate', gate: here.gate },
    }
  },
}
