// Values of the scope keys that the ledger cannot read itself, such as `task` and `runtime.dtype`.
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { pairsSchema } from '../../domain/findings/requests.ts'
import { subjectOf } from '../../domain/findings/scope.ts'
import { givenOf, putGiven } from '../../persistence/findings/projects.ts'
import { enter, personOnly, type Caller } from './caller.ts'

type Given = Record<string, string>

export function parseGiven(values: unknown): Given {
  const given = parseInput(pairsSchema, values ?? {}, 'given')
  const readable = Object.keys(given).find((key) => subjectOf(key))
  if (readable !== undefined) throw new LedgerError('invalid-input', `given: the ledger reads ${readable} itself.`)
  return given
}

export async function readGiven(caller: Caller): Promise<Given> {
  return (await enter(caller)).read(({ sql, projectId }) => givenOf(sql, projectId))
}

/** They hold for the project until they are changed. */
export async function setGiven(caller: Caller, values: unknown, { clear = false } = {}): Promise<Given> {
  personOnly(caller, 'give the values of scope keys')
  const added = parseGiven(values)
  return (await enter(caller)).write(({ sql, projectId }) => {
    const given = parseGiven({ ...(clear ? {} : givenOf(sql, projectId)), ...added })
    putGiven(sql, projectId, given)
    return given
  })
}
