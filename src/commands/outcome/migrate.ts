import { LedgerError } from '../../domain/errors.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { told } from '../told.ts'
import type { Verb } from '../verb.ts'

export const migrate: Verb = {
  name: 'migrate',
  usage: '--to sqlite|json',
  summary: 'Move every task to the other storage route',
  details: 'It keeps a backup, and is safe while hosts run.',
  options: { to: 'value' },
  personOnly: true,
  async run(args, { ledger }) {
    const to = args.value('to')
    if (to !== 'sqlite' && to !== 'json')
      throw new LedgerError('invalid-input', 'migrate needs --to sqlite or --to json.')
    const move = await (await import('../../persistence/move-sidecar.ts')).moveSidecar(ledger.store, to)
    if (move.from === to && !move.backup) return told([reason('route-kept', { route: to })], move)
    const from = to === 'json' ? 'sqlite' : 'json'
    return told([reason('route-changed', { count: move.rows, from, to, backup: move.backup ?? undefined })], move)
  },
}
