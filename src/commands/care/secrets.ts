import { LedgerError } from '../../domain/errors.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { plural } from '../../domain/wording.ts'
import { countSecrets, removeSecrets } from '../../service/care/secrets.ts'
import { told } from '../told.ts'
import type { Arguments, Call, Reply } from '../verb.ts'

export async function runRemoveSecrets(args: Arguments, call: Call): Promise<Reply> {
  call.requirePerson('doctor --remove-secrets')
  const found = await countSecrets(call.ledger)
  const agreed =
    found === 0 ||
    args.flag('yes') ||
    (await call.confirm(
      `Redact the secrets in ${plural(found, 'record')}?`,
      'The rest of each record stays. This cannot be undone.',
      'Redact',
    ))
  if (!agreed)
    throw new LedgerError(
      'invalid-input',
      'not confirmed, so nothing was changed. Where you cannot be asked, add --yes.',
    )
  // Also with nothing found, since an earlier run may have ended before it wiped.
  const done = await removeSecrets(call.ledger)
  const warnings = done.wiped ? [] : [reason('secrets-not-wiped')]
  return told([reason('secrets-redacted', { count: done.redacted }), ...warnings], done)
}
