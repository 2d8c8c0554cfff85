import type { Status, World } from '../status.ts'
import type { ErrorRecords, ProgramRole, Role, TestRole } from './role.ts'

export interface Rules {
  records: ErrorRecords | undefined
  /** The worlds after the step has run, as it would in any shell. */
  enter(worlds: World[]): World[]
  /** Notes the result of a step that is a target. */
  count(worlds: World[]): World[]
}

const ending = (world: World, status: Status): World => ({ ...world, status, first: status })
const withUnknownCode = (world: World): World => ({ ...world, saved: { by: 'unknown', status: 'other' } })

function afterProgram(role: ProgramRole, worlds: World[], { records, enter, count }: Rules): World[] {
  const recordsStderr = role.stderrRecords === 'unseen' || (role.stderrRecords === 'seen' && records?.fromStderr)
  const mayBeCut = role.cutAt !== undefined && (records?.lineCount ?? Infinity) >= role.cutAt
  const ran = count(enter(worlds)).flatMap((world) => {
    // A line's exit code is 1, whatever the program's was.
    const status = world.status === 'own' ? 'relayed' : world.status
    const ended = { ...ending(world, status), saved: { by: String(role.slot), status: world.status } }
    return [
      ended,
      ...(mayBeCut ? [withUnknownCode(ending(world, 'zero'))] : []),
      ...(recordsStderr && status === 'zero' ? [ending(ended, 'other')] : []),
    ]
  })
  const mayNotStart = role.silent || records?.fromShell
  return mayNotStart ? [...ran, ...worlds.map((world) => ending(world, 'other'))] : ran
}

/** The status says whether the test held. `first`, which PowerShell has no other use for, keeps `$?` for the branch. */
function afterTest({ slot, whenZero, otherwise }: TestRole, world: World): World[] {
  const code = world.saved?.by === String(slot) ? world.saved.status : undefined
  const tested = slot === undefined ? world.status : code
  const holds = tested && (tested === 'zero' ? whenZero : otherwise)
  const statuses: Status[] = holds === undefined ? ['zero', 'other'] : [holds ? 'zero' : 'other']
  return statuses.map((status) => ({ ...world, status, first: world.status }))
}

function afterReport(world: World): World[] {
  if (world.saved?.by === 'unknown') return [ending(world, 'zero'), ending(world, 'other')]
  return [ending(world, world.saved?.status ?? world.status)]
}

/** Every way in which a step of a PowerShell line can end. */
export function powershellEndings(role: Role, worlds: World[], rules: Rules): World[] {
  const eitherWay = (all: World[]): World[] => all.flatMap((world) => [ending(world, 'zero'), ending(world, 'other')])
  switch (role.kind) {
    case 'program':
      return afterProgram(role, worlds, rules)
    case 'cmdlet': {
      const entered = rules.enter(worlds)
      const mayFail = role.silent || rules.records?.fromShell
      return rules.count(mayFail ? eitherWay(entered) : entered.map((world) => ending(world, 'zero')))
    }
    case 'unknown': {
      const ended = rules.count(eitherWay(rules.enter(worlds))).map(withUnknownCode)
      const relayed = ended.map((world) => (world.status === 'own' ? ending(world, 'relayed') : world))
      return role.mayExit ? [...relayed, ...relayed.map((world) => ({ ...world, exited: true }))] : relayed
    }
    case 'test':
      return worlds.flatMap((world) => afterTest(role, world))
    case 'branch':
      return worlds.map((world) => ending(world, world.first))
    case 'report':
      return worlds.flatMap(afterReport)
  }
}
