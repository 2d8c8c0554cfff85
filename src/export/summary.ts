import { dispositionStatusSchema } from '../domain/disposition.ts'
import { criterionStatusSchema } from '../domain/criterion-result.ts'
import { labelStrengthSchema, runStatusSchema } from '../domain/verification-run.ts'
import { zeroCounts } from './past-task.ts'
import { contributionSummarySchema, type ContributionSummary, type ExportRecord } from './schema.ts'

/** Adds records up for a contribution that gives aggregates alone. */
export class Summary {
  readonly #verification = {
    by_status: zeroCounts(runStatusSchema.options),
    by_label_strength: zeroCounts(labelStrengthSchema.options),
    criteria_by_status: zeroCounts(criterionStatusSchema.options),
  }
  readonly #dispositions = zeroCounts(dispositionStatusSchema.options)
  readonly #cost = zeroCounts(['input_tokens', 'output_tokens', 'total_tokens', 'calls'])

  add({ verification, user_disposition: disposition, cost }: ExportRecord): void {
    this.#verification.by_status[verification.status]++
    this.#verification.by_label_strength[verification.label_strength]++
    for (const { status } of verification.criteria) this.#verification.criteria_by_status[status]++
    this.#dispositions[disposition.status]++
    for (const key of contributionSummarySchema.shape.cost.keyof().options) this.#cost[key] += cost[key] ?? 0
  }

  text(about: Pick<ContributionSummary, 'contract_id' | 'record_count' | 'sensitivity'>): string {
    const status =
      runStatusSchema.options.find((each) => this.#verification.by_status[each] === about.record_count) ?? 'mixed'
    const summary: ContributionSummary = {
      ...about,
      verification: { status, ...this.#verification },
      by_disposition: this.#dispositions,
      cost: this.#cost,
    }
    return `${JSON.stringify(contributionSummarySchema.parse(summary), null, 2)}\n`
  }
}
