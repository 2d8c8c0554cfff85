import type { World } from '../status.ts'
import { type Status, statusNamed } from '../statuses.ts'
import type { Condition, ErrorRecords, KeepRole, ProgramRole, Role } from './role.ts'

export interface Rules {
  records: ErrorRecords | undefined
  /** The worlds after the step has run, as it would in any shell. */
  enter(worlds: World[]): World[]
  /** Notes the result of a step that is a target. */
  count(worlds: World[]): World[]
}

const ending = (world: World, status: Status): World => ({ ...world, status, first: status })
const withUnknownCode = (world: World): World => ({ ...world, saved: { by: 'unknown', status: 'other' } })
const keeping = (world: World, name: string, status: Status | undefined): World => ({
  ...world,
  kept: { ...world.kept, [name]: status },
})

function afterProgram(role: ProgramRole, worlds: World[], { records, enter, count }: Rules): World[] {
  const recordsStderr = role.stderrRecords === 'unseen' || (role.stderrRecords === 'seen' && records?.fromStderr)
  const shown = records?.lineCount?.[role.cutAt?.onlyText ? 'withText' : 'all'] ?? Infinity
  const mayBeCut = role.cutAt !== undefined && shown >= role.cutAt.lines
  const ran = count(enter(worlds)).flatMap((world) => {
    if (role.keptAs) return [ending(keeping(world, role.keptAs, world.status), 'zero')]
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

/** Undefined where it may go either way. */
function holds(condition: Condition, world: World): boolean | undefined {
  if ('source' in condition) {
    const status = statusNamed(condition.source, world)
    return status && (status === 'zero' ? condition.whenZero : condition.otherwise)
  }
  const answers = condition.parts.map((part) => holds(part, world))
  const deciding = condition.joined === 'or'
  if (answers.includes(deciding)) return deciding
  return answers.includes(undefined) ? undefined : !deciding
}

function answersTo(condition: Condition | undefined, world: World): Status[] {
  const answer = condition && holds(condition, world)
  if (answer === undefined) return ['zero', 'other']
  return [answer ? 'zero' : 'other']
}

/** The status says whether the test held. `first`, which PowerShell has no other use for, keeps `$?` for the branch. */
const afterTest = (condition: Condition | undefined, world: World): World[] =>
  answersTo(condition, world).map((status) => ({ ...world, status, first: world.status }))

function afterKeeping({ name, of, silent }: KeepRole, world: World): World[] {
  const values = typeof of === 'string' ? [statusNamed(of, world)] : answersTo(of, world)
  return [...values, ...(silent ? [undefined] : [])].map((value) => ending(keeping(world, name, value), 'zero'))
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
      return worlds.flatMap((world) => afterTest(role.condition, world))
    case 'keep':
      return worlds.flatMap((world) => afterKeeping(role, world))
    case 'branch':
      return worlds.map((world) => ending(world, world.first))
    case 'report':
      return worlds.flatMap(afterReport)
  }
}
