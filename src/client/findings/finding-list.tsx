import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useRef, useState, type ReactNode } from 'react'
import type { ClaimKind, EpistemicState, LifecycleState } from '../../domain/findings/records.ts'
import type { Applicability } from '../../domain/findings/scope.ts'
import type { PageRequest, Recorded } from '../../service/findings/index.ts'
import { useQuery, useSettled } from '../data/hooks.ts'
import { Search, Select } from '../parts/fields.tsx'
import { Icon } from '../parts/icons.tsx'
import { Pager } from '../parts/layout.tsx'
import { Empty, Unloaded } from '../parts/states.tsx'
import { t, worded } from '../words/index.ts'
import { AddFinding } from './finding-dialogs.tsx'
import { APPLICABILITY_TONES, CLAIM_KINDS, FindingLink, Standing, STATE_TONES } from './standing.tsx'

const PAGE_SIZE = 20
const STATES = Object.keys(STATE_TONES) as EpistemicState[]
const APPLICABILITIES = Object.keys(APPLICABILITY_TONES) as Applicability[]
const LIFECYCLES = ['current', 'superseded', 'withdrawn', 'archived', 'any'] as const

export interface Choices {
  typed: string
  claim: ClaimKind | 'any'
  state: EpistemicState | 'any'
  applies: Applicability | 'any'
  life: LifecycleState | 'any'
  pending: boolean
  starts: number[]
}
export const NO_CHOICES: Choices = {
  typed: '',
  claim: 'any',
  state: 'any',
  applies: 'any',
  life: 'current',
  pending: false,
  starts: [],
}

const chosen = <Value extends string>(value: Value | 'any'): Value | undefined => (value === 'any' ? undefined : value)

const filterOf = ({ claim, state, applies, life, pending, starts }: Choices): PageRequest => ({
  claimKind: chosen(claim),
  epistemicState: chosen(state),
  applicability: chosen(applies),
  lifecycleState: life,
  promotionPending: pending || undefined,
  limit: PAGE_SIZE,
  offset: starts.at(-1),
})

function Filters({ choices, choose }: { choices: Choices; choose(change: Partial<Choices>): void }): ReactNode {
  return (
    <div className="olg-toolbar olg-filters">
      <Select
        compact
        label={t('claim')}
        value={choices.claim}
        options={['any', ...CLAIM_KINDS]}
        nameOf={(each) => t(`claim.${each}`)}
        onChange={(claim) => choose({ claim })}
      />
      <Select
        compact
        label={t('state')}
        value={choices.state}
        options={['any', ...STATES]}
        nameOf={(each) => t(`state.${each}`)}
        onChange={(state) => choose({ state })}
      />
      <Select
        compact
        label={t('applies')}
        value={choices.applies}
        options={['any', ...APPLICABILITIES]}
        nameOf={(each) => t(`applies.${each}`)}
        onChange={(applies) => choose({ applies })}
      />
      <Select
        compact
        label={t('life')}
        value={choices.life}
        options={LIFECYCLES}
        nameOf={(each) => t(`life.${each}`)}
        onChange={(life) => choose({ life })}
      />
      <label className="olg-check">
        <input type="checkbox" checked={choices.pending} onChange={() => choose({ pending: !choices.pending })} />
        {t('findings.pending')}
      </label>
    </div>
  )
}

interface Props {
  choices: Choices
  version: string
  onChange(choices: Choices): void
  onRecorded(recorded: Recorded): void
}

export function FindingList({ choices, version, onChange, onRecorded }: Props): ReactNode {
  const [adding, setAdding] = useState(false)
  const top = useRef<HTMLDivElement>(null)
  const query = useSettled(choices.typed)
  // A filter on applicability may have to judge every finding, so it is not repeated unasked.
  const {
    reply: page,
    failure,
    loading,
    reload,
  } = useQuery('findings', { query, filter: filterOf(choices) }, choices.applies === 'any' ? version : undefined)
  const choose = (change: Partial<Choices>): void => onChange({ ...choices, starts: [], ...change })
  const empty =
    JSON.stringify({ ...choices, typed: query }) === JSON.stringify(NO_CHOICES) ? 'findings.none' : 'noMatch'

  function turn(starts: number[]): void {
    choose({ starts })
    top.current?.scrollIntoView({ block: 'end' })
  }

  return (
    <div className="olg-section">
      <div ref={top} className="olg-toolbar" role="search">
        <Search label={t('findings.search')} value={choices.typed} onChange={(typed) => choose({ typed })} />
        <Button size="sm" variant="primary" icon={<Icon name="plus" />} onClick={() => setAdding(true)}>
          {t('finding.add')}
        </Button>
      </div>
      <Filters choices={choices} choose={choose} />
      {!page ? (
        <Unloaded failure={failure} retry={reload} />
      ) : (
        <div className="olg-results" aria-busy={loading}>
          {page.total !== null && page.total > 0 && (
            <p className="olg-meta" role="status">
              {t('findings.count', { n: page.total })}
            </p>
          )}
          {page.items.length === 0 ? (
            <Empty title={t(empty)} hint={t(`${empty}.hint`)} />
          ) : (
            <ul className="olg-rows">
              {page.items.map((finding) => (
                <FindingLink
                  key={finding.id}
                  id={finding.id}
                  statement={worded(finding.statement, finding.statementData)}
                  note={<Standing finding={finding} />}
                />
              ))}
            </ul>
          )}
          <Pager
            starts={choices.starts}
            next={page.next}
            pages={Math.ceil((page.total ?? 0) / PAGE_SIZE)}
            loading={loading}
            onChange={turn}
          />
        </div>
      )}
      {adding && <AddFinding onRecorded={onRecorded} onClose={() => setAdding(false)} />}
    </div>
  )
}
