import { reason, type Reason } from '../../domain/reasons/reason.ts'
import type { Project } from '../shell/context.ts'
import { type Flow, leavesOf, nodesOf, partsOf, programOf, type Step, stepsOf } from '../shell/flow.ts'
import { isHousekeeping, isReadOnly } from '../shell/programs.ts'
import { readable } from '../shell/scope.ts'
import { stashActionOf, stashAround } from '../shell/stash.ts'
import { sameWords, stepFit } from './compare.ts'
import { differs, type Fit, worstOf } from './fit.ts'
import { leavesCodeAlone } from './harmless.ts'

/** The parts of a line that are a run of the check. */
export interface Match {
  targets: Flow[]
  fit: Fit
}

const firstIndex = (flow: Flow): number => stepsOf(flow)[0]?.index ?? 0
const isEssential = (flow: Flow): boolean => leavesOf(flow).some((step) => !isHousekeeping(step))
const runsTests = (flow: Flow): boolean => leavesOf(flow).some((step) => step.reader?.kind === 'tests')

/** The parts that must each succeed for a flow to succeed, if that is all there is to it. */
function conjuncts(flow: Flow): Flow[] | undefined {
  if (flow.type === 'subshell' || (flow.type === 'chain' && !flow.operators.includes('||'))) return flow.parts
  const stops = (part: Flow): boolean =>
    !isEssential(part) || ((part.type === 'step' || part.type === 'subshell') && part.errexit)
  return flow.type === 'list' && flow.parts.slice(0, -1).every(stops) ? flow.parts : undefined
}

function treeFit(check: Flow, run: Flow, project: Project): Fit | undefined {
  if (check.type === 'step') return run.type === 'step' ? stepFit(check, run, project) : undefined
  const shape = (flow: Flow): string =>
    [flow.type, partsOf(flow).length, 'operators' in flow && flow.operators, 'pipefail' in flow && flow.pipefail].join()
  if (shape(check) !== shape(run)) return undefined
  const fits = check.parts.map((part, at) => treeFit(part, partsOf(run)[at]!, project))
  return fits.every((fit) => fit !== undefined) ? worstOf(fits) : undefined
}

/** Of several runs in one line, those that tested the same code as the last. */
function latest(hits: Match[], line: Flow): Match | undefined {
  const sound = hits.filter(({ fit }) => !fit.doubt && !fit.unrelated)
  const inner = new Set(hits.flatMap(({ targets }) => targets.flatMap((target) => nodesOf(target).slice(1))))
  const candidates = (sound.length > 0 ? sound : hits.slice(-1)).filter(({ targets }) => !inner.has(targets[0]!))
  const last = candidates.at(-1)
  if (!last) return undefined
  const own = new Set(candidates.flatMap(({ targets }) => targets.flatMap(leavesOf)))
  const end = firstIndex(last.targets[0]!)
  const edit = leavesOf(line).findLast((step) => step.index < end && !own.has(step) && !isReadOnly(step))?.index ?? -1
  const kept = candidates.filter(({ targets }) => firstIndex(targets[0]!) > edit)
  const fit = worstOf(kept.map((each) => each.fit))
  const whole = kept.some((each) => !each.fit.narrowed)
  return {
    targets: kept.flatMap(({ targets }) => targets),
    fit: whole ? { ...fit, narrowed: undefined, stricter: fit.stricter ?? fit.narrowed } : fit,
  }
}

/** The check's linters and type checkers, in a line without tests. They may fail for want of a build, so they fail no check. */
function onlyOtherTools(found: readonly Match[], line: Flow, project: Project): Match | undefined {
  const examines = (step: Step): boolean =>
    step.reader !== undefined && leavesCodeAlone(step, project, project.root, new Set())
  const kept = found.filter(({ targets }) => targets.flatMap(leavesOf).filter(isEssential).every(examines))
  const targets = [...new Set(kept.flatMap((match) => match.targets))]
  const tools = [...new Set(targets.flatMap(leavesOf).flatMap(({ reader }) => reader?.name ?? []))]
  if (tools.length === 0 || runsTests(line)) return undefined
  const { doubt, unrelated } = worstOf(kept.map(({ fit }) => fit))
  const ranOtherwise = unrelated && !['ran-leaving-out', 'ran-only-tools'].includes(unrelated.code)
  const lack = ranOtherwise ? unrelated : reason('ran-only-tools', { tools })
  return { targets, fit: { ...differs(lack), doubt, onlyTools: tools } }
}

export function findCheck(check: Flow, line: Flow, project: Project): Match | undefined {
  const nodes = nodesOf(line)
  const among = (wanted: Flow, candidates: Flow[]): Match | undefined =>
    latest(
      candidates.flatMap((node) => {
        const fit = treeFit(wanted, node, project)
        const isStashed =
          fit &&
          leavesOf(node).some((step) => stashAround(line, step, project)) &&
          !leavesOf(wanted).some(stashActionOf)
        return fit
          ? { targets: [node], fit: isStashed ? worstOf([{ unrelated: reason('ran-stashed') }, fit]) : fit }
          : []
      }),
      line,
    )

  function allParts(parts: Flow[]): Match | undefined {
    const matches = parts.map(find)
    const found = matches.filter((match) => match !== undefined)
    const targets = [...new Set(found.flatMap((match) => match.targets))]
    const missing = parts.find((_, at) => !matches[at])
    if (found.length === 0) return undefined
    const isPartial = missing !== undefined || found.some(({ fit }) => fit.onlyTools)
    if (isPartial && parts.some(runsTests) && !targets.some(runsTests)) return onlyOtherTools(found, line, project)
    const hasTool = targets.flatMap(leavesOf).some((step) => step.reader)
    if (missing && !matches.at(-1) && !hasTool) return undefined
    const starts = found.map((match) => firstIndex(match.targets[0]!))
    const narrowed = missing
      ? reason('ran-leaving-out', { words: readable(stepsOf(missing)[0]!.argv.slice(0, 3).join(' ')) })
      : starts.some((start, at) => start < (starts[at - 1] ?? 0))
        ? reason('ran-other-order')
        : undefined
    // A part that was left out may be the build that the rest needs.
    const unrelated =
      missing && matches.indexOf(undefined) < matches.findLastIndex(Boolean) && !runsTests(missing)
        ? narrowed
        : undefined
    return { targets, fit: worstOf([...found.map(({ fit }) => fit), { narrowed, unrelated }]) }
  }

  function find(wanted: Flow): Match | undefined {
    if (wanted.type === 'step') {
      if (!wanted.body) return among(wanted, nodes)
      const same = nodes.filter((node) => node.type === 'step' && sameWords(wanted, node))
      return among(wanted, same) ?? (isEssential(wanted.body) ? find(wanted.body) : undefined) ?? among(wanted, nodes)
    }
    const parts = conjuncts(wanted)?.filter(isEssential)
    if (parts?.length) return allParts(parts)
    const whole = among(wanted, nodes)
    const runners = whole ? [] : leavesOf(wanted).filter((step) => step.reader?.kind === 'tests')
    const part = runners.length > 0 ? allParts(runners) : undefined
    return whole ?? (part && { ...part, fit: worstOf([part.fit, { narrowed: reason('ran-a-part') }]) })
  }
  return find(check)
}

const RUNS_TEXT =
  /^(?:(?:ba|da|z|k)?sh|ssh|su|docker|podman|watch|parallel|eval|script|nix-shell|pwsh|powershell|cmd|concurrently)$/

/** Why a line that seems to run the check in some other way proves nothing. `words` are the check as it is typed. */
export function unclearAttempt(words: string, line: Flow): Reason | undefined {
  const holds = (step: Step): boolean => {
    const args = step.argv
      .slice(1)
      .map((arg) => (RUNS_TEXT.test(programOf(step)) ? arg.replace(/[;&|()]/g, ' ') : arg.replace(/\s/g, '_')))
    return ` ${args.join(' ')} `.includes(` ${words} `)
  }
  const redefined = stepsOf(line).find((step) => `${step.argv.join(' ')} `.startsWith(`function ${words} `))
  if (redefined) return reason('command-redefined', { name: words.split(' ')[0]! })
  const runner = leavesOf(line).find((step) =>
    /^(?:sudo|doas|xargs|strace|valgrind|setsid|flock|taskset|chroot|kubectl|dotenv|c8|nyc|retry)$/.test(
      programOf(step),
    ) || RUNS_TEXT.test(programOf(step))
      ? holds(step)
      : false,
  )
  return runner && reason('command-not-followed', { name: programOf(runner) })
}
