import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useRef, useState, type ReactNode } from 'react'
import type { ClaimKind, EpistemicState, LifecycleState } from '../../domain/findings/records.ts'
import type { Applicability } from '../../domain/findings/scope.ts'
import type { Page, PageRequest, Recorded } from '../../service/findings/index.ts'
import { useLastPage, useQuery, useSettled } from '../data/hooks.ts'
import { useKept } from '../data/view-state.ts'
import { Search, Select } from '../parts/fields.tsx'
import { Icon } from '../parts/icons.tsx'
import { Pager } from '../parts/layout.tsx'
import { Empty, Notice, Unloaded } from '../parts/states.tsx'
import { t, worded } from '../words/index.ts'
import { BulkBar } from './bulk.tsx'
import { AddFinding } from './finding-dialogs.tsx'
import { APPLICABILITY_TONES, CLAIM_KINDS, FindingLink, Standing, STATE_TONES } from './standing.tsx'

const PAGE_SIZE = 20
const STATES = Object.keys(STATE_TONES) as EpistemicState[]
const APPLICABILITIES = Object.keys(APPLICABILITY_TONES) as Applicability[]
const LIFECYCLES = ['current', 'superseded', 'withdrawn', 'archived', 'any'] as const

interface Choices {
  typed: string
  claim: ClaimKind | 'any'
  state: EpistemicState | 'any'
  applies: Applicability | 'any'
  life: LifecycleState | 'any'
  pending: boolean
  starts: number[]
}
const NO_CHOICES: Choices = {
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

function Results({ page, isFiltered }: { page: Page; isFiltered: boolean }): ReactNode {
  const [ticked, setTicked] = useState<string[]>([])
  const toggle = (id: string): void =>
    setTicked(ticked.includes(id) ? ticked.filter((each) => each !== id) : [...ticked, id])
  const empty = isFiltered ? 'noMatch' : 'findings.none'
  return (
    <>
      <BulkBar
        shown={page.items}
        selected={page.items.filter(({ id }) => ticked.includes(id))}
        total={page.total}
        onSelect={setTicked}
      />
      {page.items.length === 0 ? (
        <Empty title={t(empty)} hint={t(`${empty}.hint`)} />
      ) : (
        <ul className="olg-rows">
          {page.items.map((finding) => {
            const { id } = finding
            const statement = worded(finding.statement, finding.statementData)
            const tick = (
              <input type="checkbox" aria-label={statement} checked={ticked.includes(id)} onChange={() => toggle(id)} />
            )
            return (
              <FindingLink key={id} id={id} statement={statement} note={<Standing finding={finding} />} tick={tick} />
            )
          })}
        </ul>
      )}
    </>
  )
}

export function FindingList({
  version,
  onRecorded,
}: {
  version: string
  onRecorded(recorded: Recorded): void
}): ReactNode {
  const [choices, setChoices] = useKept('findingChoices', NO_CHOICES)
  const [adding, setAdding] = useState(false)
  const top = useRef<HTMLDivElement>(null)
  const query = useSettled(choices.typed)
  const { reply: page, failure, loading, reload } = useQuery('findings', { query, filter: filterOf(choices) }, version)
  const staleCount = useQuery('staleFindings', {}, version).reply?.count ?? 0
  const choose = (change: Partial<Choices>): void => setChoices({ ...choices, starts: [], ...change })
  useLastPage(choices.starts, !loading && page?.items.length === 0, (starts) => choose({ starts }))

  function turn(starts: number[]): void {
    choose({ starts })
    top.current?.scrollIntoView({ block: 'end' })
  }

  const showStale = choices.applies !== 'needs_revalidation' && (
    <button
      type="button"
      className="olg-link"
      onClick={() => setChoices({ ...NO_CHOICES, applies: 'needs_revalidation' })}
    >
      {t('findings.stale.show')}
    </button>
  )
  return (
    <div className="olg-section">
      <div ref={top} className="olg-toolbar" role="search">
        <Search label={t('findings.search')} value={choices.typed} onChange={(typed) => choose({ typed })} />
        <Button size="sm" variant="primary" icon={<Icon name="plus" />} onClick={() => setAdding(true)}>
          {t('finding.add')}
        </Button>
      </div>
      <Filters choices={choices} choose={choose} />
      {staleCount > 0 && <Notice tone="stale" text={t('findings.stale', { n: staleCount })} aside={showStale} />}
      {!page ? (
        <Unloaded failure={failure} retry={reload} />
      ) : (
        <div className="olg-results" aria-busy={loading}>
          <Results
            page={page}
            isFiltered={JSON.stringify({ ...choices, typed: query }) !== JSON.stringify(NO_CHOICES)}
          />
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
