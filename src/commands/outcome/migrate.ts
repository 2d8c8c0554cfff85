import { LedgerError } from '../../domain/errors.ts'
import { plural } from '../../domain/wording.ts'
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
    const moved = `Moved ${plural(move.rows, 'row')} from ${to === 'json' ? 'sqlite' : 'json'} to ${to}.${move.backup ? ` The backup is ${move.backup}.` : ''}`
    return { text: move.from === to && !move.backup ? `This home already uses ${to}.` : moved, json: move }
  },
}
