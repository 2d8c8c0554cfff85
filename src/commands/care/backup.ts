import { LedgerError } from '../../domain/errors.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { plural } from '../../domain/wording.ts'
import type { Contents } from '../../persistence/inspect.ts'
import { backUp, requireBackup, restore } from '../../service/care/backup.ts'
import { told } from '../told.ts'
import type { Arguments, Call, Reply } from '../verb.ts'

const counted = ({ tasks, findings }: Contents): string => `${plural(tasks, 'task')} and ${plural(findings, 'finding')}`

export async function runBackup(args: Arguments, call: Call): Promise<Reply> {
  const [label, other] = [...args.words, ...args.values('out')]
  if (other !== undefined) throw new LedgerError('invalid-input', 'name one folder.')
  // Such a copy takes every project's records out of the home.
  if (label !== undefined) call.requirePerson('backup with a folder')
  const done = await backUp(
    call.ledger,
    label === undefined ? undefined : { path: await call.resolvePath(label), label },
  )
  return told([reason('backed-up', { tasks: done.tasks, findings: done.findings, file: done.backup })], done)
}

export async function runRestore(args: Arguments, call: Call): Promise<Reply> {
  if (call.surface !== 'binary')
    throw new LedgerError(
      'invalid-input',
      'a host cannot replace the ledger that it is using. Stop it, and run `outcome restore` in a terminal.',
    )
  const [label = ''] = args.words
  const backup = { path: await call.resolvePath(label), label }
  await requireBackup(call.ledger, backup)
  const agreed =
    args.flag('yes') ||
    (await call.confirm(
      `Replace the ledger with ${label}?`,
      'What was recorded since then leaves the ledger, and is kept as a backup.',
      'Restore',
    ))
  if (!agreed)
    throw new LedgerError(
      'invalid-input',
      'not confirmed, so nothing was replaced. Where you cannot be asked, add --yes.',
    )
  const done = await restore(call.ledger, backup)
  return {
    text: `Restored ${counted(done)}.${done.replaced ? ` What it replaced is in ${done.replaced}.` : ''}`,
    json: done,
  }
}
