import { invalidInput } from '../../domain/errors.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { plural } from '../../domain/wording.ts'
import { EXPORT_FORMAT } from '../../export/schema.ts'
import { validateExport } from '../../export/validate.ts'
import { atPath } from '../../persistence/out-file.ts'
import { told } from '../told.ts'
import type { Arguments, Call, Reply } from '../verb.ts'
import { inputPath } from './selection.ts'

const QUIET_RECORDS = 5_000

export async function runValidate({ words: [typed = ''] }: Arguments, call: Call): Promise<Reply> {
  const file = await inputPath(call, typed)
  const { records, faults, faultCount } = await atPath(file, () =>
    validateExport(file, (count) => {
      if (count > QUIET_RECORDS) call.progress(`Checked ${plural(count, 'record')}`)
    }),
  )
  if (records === 0) throw invalidInput(`${file.label} holds no record.`)
  if (faultCount === 0)
    return told([reason('export-valid', { count: records, file: file.label, format: EXPORT_FORMAT })], {
      valid: true,
      records,
    })
  const rest = faultCount > faults.length ? [`… and ${plural(faultCount - faults.length, 'more fault')}`] : []
  throw invalidInput([`${file.label} has ${plural(faultCount, 'fault')}.`, ...faults, ...rest].join('\n'))
}
