import { CHECK_LIMITS } from '../../domain/limits.ts'
import { type Flow, nodesOf, programOf, type Step } from './flow.ts'
import type { ErrorRecords } from './powershell/role.ts'
import { powershellEndings } from './powershell/status.ts'
import { statusSourceOf } from './scope.ts'
import { type Status, type Statuses, statusNamed } from './statuses.ts'

/** One way in which a line can run, by the shell's rules. */
export interface World extends Statuses {
  /** How many of the targets succeeded. */
  passed: number
  failed: boolean
  exited: boolean
  /** The statuses as the watched step found them, if it ran. */
  seen?: Statuses
}

export interface Question {
  targets: ReadonlySet<Flow>
  watch?: Step | undefined
  mayFail(step: Step): boolean
  records?: ErrorRecords | undefined
}

function distinct(worlds: World[]): World[] {
  if (worlds.length > CHECK_LIMITS.endings) throw new RangeError('too many ways to run')
  return worlds.length < 2 ? worlds : [...new Map(worlds.map((world) => [JSON.stringify(world), world])).values()]
}

const ending = (world: World, status: Status): World => ({ ...world, status, first: status })
const either = (worlds: World[]): World[] => worlds.flatMap((world) => [ending(world, 'zero'), ending(world, 'other')])
const leaveShell = (worlds: World[]): World[] =>
  worlds.map((world) => ({ ...ending(world, world.status), exited: false }))

const afterTarget = (world: World): World =>
  world.status === 'zero' ? { ...world, passed: world.passed + 1 } : { ...ending(world, 'own'), failed: true }

/** The worlds after something that is not followed, and that holds this many targets. */
function anyEnding(worlds: World[], targets: number, watched: boolean): World[] {
  const ends = either(worlds.map((world) => ({ ...world, saved: undefined }))).flatMap((world) =>
    targets > 0 ? [world, { ...world, passed: world.passed + targets }, { ...world, failed: true }] : world,
  )
  return watched
    ? ends.flatMap((world) => [
        world,
        ...(['zero', 'other'] as const).map((last) => ({ ...world, seen: { status: last, first: last } })),
      ])
    : ends
}

function exit(world: World, code: string | undefined): World[] {
  const source = code === undefined ? 'last' : statusSourceOf(code)
  const kept = statusNamed(source, world)
  // `a || exit 1` fails because `a` did.
  const literal = /^\d+$/.test(code ?? '')
    ? Number(code) % 256 === 0
      ? 'zero'
      : /own|relayed/.test(world.status)
        ? 'relayed'
        : 'other'
    : undefined
  const status = kept ?? literal
  return (status ? [ending(world, status)] : either([world])).map((each) => ({ ...each, exited: true }))
}

/** Every way in which the line can end. */
export function worldsOf(line: Flow, { targets, watch, mayFail, records }: Question): World[] {
  function step(flow: Step, worlds: World[], tested: boolean): World[] {
    if (flow === watch)
      worlds = worlds.map((world) => ({
        ...world,
        seen: { status: world.status, first: world.first, saved: world.saved, kept: world.kept },
      }))
    if (flow.body && flow.through === 'inline')
      return run(flow.body, worlds, tested).map((world) => ending(world, world.status))
    if (flow.body) {
      const ended = leaveShell(
        run(
          flow.body,
          worlds.map((world) => ending(world, 'zero')),
          false,
        ),
      )
      return flow.through === 'make'
        ? ended.map((world) => (world.status === 'own' ? ending(world, 'relayed') : world))
        : ended
    }
    if (programOf(flow) === 'exit') return worlds.flatMap((world) => exit(world, flow.argv[1]))
    if (programOf(flow) === 'false') return worlds.map((world) => ending(world, 'other'))
    const saves = programOf(flow) === ':' && statusSourceOf(flow.argv[1])
    if (saves)
      worlds = worlds.map((world) => ({
        ...world,
        saved: { by: String(flow.index), status: saves === 'first' ? world.first : world.status },
      }))
    return mayFail(flow) || targets.has(flow) ? either(worlds) : worlds.map((world) => ending(world, 'zero'))
  }

  function pipe(stages: Flow[], pipefail: boolean, worlds: World[], tested: boolean): World[] {
    return distinct(
      worlds.flatMap((start) =>
        stages.reduce(
          (sofar, stage, index) =>
            distinct(
              sofar.flatMap((before) =>
                leaveShell(run(stage, [{ ...before, status: start.status, first: start.first }], tested)).map(
                  (after) => ({
                    ...after,
                    status: index > 0 && pipefail && after.status === 'zero' ? before.status : after.status,
                    first: index === 0 ? after.status : before.first,
                  }),
                ),
              ),
            ),
          [start],
        ),
      ),
    )
  }

  function loop(flow: Flow, errexit: boolean, worlds: World[]): World[] {
    const nodes = nodesOf(flow)
    const inside = nodes.filter((node) => node !== flow && targets.has(node)).length
    const mayExit =
      errexit || nodes.some((node) => node.type === 'step' && (node.errexit || programOf(node) === 'exit'))
    const ends = anyEnding(worlds, inside, watch !== undefined && nodes.includes(watch))
    return mayExit ? ends.flatMap((world) => [world, { ...world, exited: true }]) : ends
  }

  function enter(flow: Flow, worlds: World[], tested: boolean): World[] {
    const where = (all: World[], succeeded: boolean): World[] =>
      all.filter((world) => !world.exited && (world.status === 'zero') === succeeded)
    switch (flow.type) {
      case 'step':
        return step(flow, worlds, tested)
      case 'list':
        return flow.parts.reduce(
          (sofar, part) => run(part, sofar, tested),
          flow.parts.length > 0 ? worlds : worlds.map((world) => ending(world, 'zero')),
        )
      case 'chain':
        return flow.parts.reduce((sofar, part, index) => {
          const going = new Set(index === 0 ? sofar : where(sofar, flow.operators[index - 1] === '&&'))
          return distinct([
            ...sofar.filter((world) => !going.has(world)),
            ...run(part, [...going], tested || index < flow.parts.length - 1),
          ])
        }, worlds)
      case 'if': {
        const after = run(flow.parts[0], worlds, true)
        return [
          ...after.filter((world) => world.exited),
          ...run(flow.parts[1], where(after, true), tested),
          ...run(flow.parts[2], where(after, false), tested),
        ]
      }
      case 'pipe':
        return pipe(flow.parts, flow.pipefail, worlds, tested)
      case 'not':
        return run(flow.parts[0], worlds, true).map((world) =>
          world.exited ? world : { ...world, status: world.status === 'zero' ? 'other' : 'zero' },
        )
      case 'subshell':
        return leaveShell(run(flow.parts[0], worlds, tested))
      case 'aside':
        return leaveShell(run(flow.parts[0], worlds, tested)).map((world) => ending(world, 'zero'))
      case 'loop':
        return loop(flow, flow.errexit, worlds)
    }
  }

  /** `tested` is a place where `set -e` does not apply. */
  function run(flow: Flow, worlds: World[], tested: boolean): World[] {
    const going = worlds.filter((world) => !world.exited)
    if (going.length === 0) return worlds
    const count = (ended: World[]): World[] => (targets.has(flow) ? ended.map(afterTarget) : ended)
    const role = flow.type === 'step' ? flow.powershell : undefined
    let after = role
      ? powershellEndings(role, going, { records, count, enter: (all) => enter(flow, all, tested) })
      : count(enter(flow, going, tested))
    const stops = !tested && (flow.type === 'step' || flow.type === 'pipe' || flow.type === 'subshell') && flow.errexit
    if (stops) after = after.map((world) => (world.status === 'zero' ? world : { ...world, exited: true }))
    return distinct([...worlds.filter((world) => world.exited), ...after])
  }

  const start: World = { passed: 0, failed: false, status: 'zero', first: 'zero', exited: false }
  try {
    return run(line, [start], false)
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    return anyEnding([start], targets.size, true)
  }
}
