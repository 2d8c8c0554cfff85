import { costOf } from '../domain/cost.ts'
import { dispositionStatusSchema, type DispositionStatus } from '../domain/disposition.ts'
import type { Evidence } from '../domain/evidence.ts'
import type { RunStatus } from '../domain/verification-run.ts'
import { zeroCounts, type PastTask } from './past-task.ts'
import type { Money, Pricer } from './prices.ts'
import { scrub } from './scrub.ts'
import { causeOf, type Cause } from './undecided.ts'

export const VERDICTS = ['passed', 'failed', 'inconclusive', 'not-run'] as const satisfies RunStatus[]

export interface Figures {
  tasks: number
  verdicts: Record<RunStatus, number>
  dispositions: Record<DispositionStatus, number>
  passedButRejected: number
  failedButAccepted: number
  totalTokens: number
  /** The mean over the passed tasks; null without one. */
  tokensPerPassedTask: number | null
  /** One sum a currency, of the calls that the price table covers. */
  money: Money[]
  unpricedCalls: number
}
export type Group = { name: string } & Figures

export interface Report extends Figures {
  dispositionsByVerdict: Record<RunStatus, Record<DispositionStatus, number>>
  /** Commonest first. */
  inconclusiveReasons: { reason: Cause; tasks: number }[]
  thumbs: { positive: number; negative: number }
  byProject: Group[]
  byModel: Group[]
  /** Named by their Monday in UTC, oldest first. */
  byWeek: Group[]
}

export const WEEK_MS = 7 * 86_400_000
const FIRST_MONDAY_MS = 4 * 86_400_000
export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10)

const count = <Key>(counts: Map<Key, number>, key: Key, by = 1): unknown => counts.set(key, (counts.get(key) ?? 0) + by)

interface Spending {
  tokens: number
  prices: (Money | undefined)[]
}

class Tally {
  readonly matrix = Object.fromEntries(
    VERDICTS.map((status) => [status, zeroCounts(dispositionStatusSchema.options)]),
  ) as Report['dispositionsByVerdict']
  readonly #tokens = zeroCounts(VERDICTS)
  readonly #money = new Map<string, number>()
  #unpricedCalls = 0

  add({ verdict: { status }, disposition }: PastTask, { tokens, prices }: Spending): void {
    this.matrix[status][disposition?.status ?? 'none']++
    this.#tokens[status] += tokens
    for (const price of prices) {
      if (price) count(this.#money, price.currency, price.amount)
      else this.#unpricedCalls++
    }
  }

  figures(): Figures {
    const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0)
    const { matrix } = this
    const verdicts = Object.fromEntries(
      VERDICTS.map((status) => [status, sum(Object.values(matrix[status]))]),
    ) as Figures['verdicts']
    return {
      tasks: sum(Object.values(verdicts)),
      verdicts,
      dispositions: Object.fromEntries(
        dispositionStatusSchema.options.map((each) => [each, sum(VERDICTS.map((status) => matrix[status][each]))]),
      ) as Figures['dispositions'],
      passedButRejected: matrix.passed.rejected,
      failedButAccepted: matrix.failed.accepted,
      totalTokens: sum(Object.values(this.#tokens)),
      tokensPerPassedTask: verdicts.passed > 0 ? Math.round(this.#tokens.passed / verdicts.passed) : null,
      money: Array.from(this.#money, ([currency, amount]) => ({ currency, amount: Number(amount.toFixed(6)) })),
      unpricedCalls: this.#unpricedCalls,
    }
  }
}

/** A task counts under the model that used most of its tokens. */
function mainModel(evidence: readonly Evidence[]): string {
  const byModel = Map.groupBy(
    evidence.filter(({ fact }) => fact.kind === 'usage'),
    ({ fact }) => (fact.model as string | undefined) ?? '',
  )
  return (
    Array.from(byModel, ([model, rows]) => ({ model, tokens: costOf(rows).totalTokens })).sort(
      (a, b) => b.tokens - a.tokens,
    )[0]?.model ?? ''
  )
}

/** A remote stays whole. Of a path only the last part is shown, since a report may be passed on. */
const shownName = (key: string): string =>
  scrub(/^(?:[/\\]|[A-Za-z]:)/.test(key) ? (key.split(/[/\\]/).findLast(Boolean) ?? '') : key, '').text || '(none)'

function namedGroups(tallies: Map<string, Tally>): Group[] {
  const uses = new Map<string, number>()
  return Array.from(tallies, ([key, tally]) => ({ name: shownName(key), ...tally.figures() }))
    .sort((a, b) => b.tasks - a.tasks)
    .map((group) => {
      count(uses, group.name)
      return uses.get(group.name) === 1 ? group : { ...group, name: `${group.name} (${uses.get(group.name)})` }
    })
}

/** Adds tasks up one by one, and keeps none of them. */
export async function buildReport(
  pages: AsyncIterable<PastTask[]> | Iterable<PastTask[]>,
  price: Pricer,
): Promise<Report> {
  const all = new Tally()
  const [projects, models, weeks] = [new Map<string, Tally>(), new Map<string, Tally>(), new Map<string, Tally>()]
  const causes = new Map<Cause, number>()
  const thumbs = { positive: 0, negative: 0 }

  for await (const page of pages)
    for (const task of page) {
      const {
        contract: { scope, createdAt },
        evidence,
      } = task
      const spending = {
        tokens: costOf(evidence).totalTokens,
        prices: evidence.flatMap(({ fact, observedAt }) => (fact.kind === 'usage' ? [price(fact, observedAt)] : [])),
      }
      const monday = dayOf(createdAt - ((createdAt + WEEK_MS - FIRST_MONDAY_MS) % WEEK_MS))
      all.add(task, spending)
      for (const [tallies, key] of [
        [projects, scope.project ?? scope.workspaceRoot],
        [models, mainModel(evidence)],
        [weeks, monday],
      ] as const) {
        if (!tallies.has(key)) tallies.set(key, new Tally())
        tallies.get(key)?.add(task, spending)
      }
      if (task.verdict.status === 'inconclusive') count(causes, causeOf(task))
      // A thumb can be changed or taken back: the last row about a message stands.
      const ratings = new Map(
        evidence.flatMap(({ fact }) =>
          fact.kind === 'feedback' && fact.messageId ? [[fact.messageId, fact.rating] as const] : [],
        ),
      )
      for (const rating of ratings.values()) if (rating) thumbs[rating]++
    }

  return {
    ...all.figures(),
    dispositionsByVerdict: all.matrix,
    inconclusiveReasons: Array.from(causes, ([reason, tasks]) => ({ reason, tasks })).sort((a, b) => b.tasks - a.tasks),
    thumbs,
    byProject: namedGroups(projects),
    byModel: namedGroups(models),
    byWeek: Array.from(weeks, ([name, tally]) => ({ name, ...tally.figures() })).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    ),
  }
}
