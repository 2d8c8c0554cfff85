// Whether a rule is in its document is read from the document, because people edit it and switch branches.
import type { DocLink, Finding } from '../../domain/findings/records.ts'
import { isRetired, ruleLineOf, ruleOf } from '../../domain/findings/rules-file.ts'
import type { Environment } from './environment.ts'

/** `removed` is never stored: the rule was written, and the document no longer has it. */
export type RuleState = DocLink['promotionState'] | 'removed'

export interface LinkView extends Omit<DocLink, 'findingId' | 'promotionState'> {
  promotionState: RuleState
  /** The document still has the rule of a finding that was superseded, withdrawn or refuted. */
  outdated: boolean
}

export function ruleStateIn(document: string, finding: Finding, { promotionState: stored }: DocLink): RuleState {
  const line = ruleLineOf(document, finding.id)
  if (line === undefined) return stored === 'applied' ? 'removed' : stored
  const awaitsRewrite = (stored === 'proposed' || stored === 'approved') && line !== ruleOf(finding)
  return awaitsRewrite ? stored : 'applied'
}

export function linksNow(environment: Environment, finding: Finding, links: readonly DocLink[]): Promise<LinkView[]> {
  return Promise.all(
    links.map(async (link) => {
      const { findingId: _owner, ...row } = link
      if (link.promotionState === 'not_applicable') return { ...row, outdated: false }
      const promotionState = ruleStateIn((await environment.lines(link.docPath))?.join('\n') ?? '', finding, link)
      return { ...row, promotionState, outdated: promotionState === 'applied' && isRetired(finding) }
    }),
  )
}
