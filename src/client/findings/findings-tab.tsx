import { useState, type ReactNode } from 'react'
import type { Recorded } from '../../service/findings/index.ts'
import type { SessionState } from '../../service/web/protocol.ts'
import { useSessionId, useVersion } from '../data/hooks.ts'
import { showFinding, useView } from '../data/view-state.ts'
import { Back, Tab } from '../parts/layout.tsx'
import { Notice } from '../parts/states.tsx'
import { t } from '../words/index.ts'
import { FindingList } from './finding-list.tsx'
import { FindingPage } from './finding-page.tsx'
import { FindingLink } from './standing.tsx'

function Findings({ state, findingId }: { state: SessionState; findingId: string | undefined }): ReactNode {
  const sessionId = useSessionId()
  const version = useVersion(state, true)
  const [recorded, setRecorded] = useState<Recorded>()
  const [deleted, setDeleted] = useState<string>()

  function onRecorded(result: Recorded): void {
    setRecorded(result)
    showFinding(sessionId, result.finding.id)
  }

  function onDeleted(notice: string): void {
    setDeleted(notice)
    showFinding(sessionId)
  }

  if (findingId === undefined) {
    return (
      <>
        {!state.findingsEnabled && <Notice text={t('findings.disabled')} />}
        {deleted && <Notice tone="good" text={deleted} />}
        <FindingList version={version} onRecorded={onRecorded} />
      </>
    )
  }
  const { duplicate, similar = [] } = recorded?.finding.id === findingId ? recorded : ({} as Partial<Recorded>)
  return (
    <>
      <Back label={t('findings.back')} onClick={() => showFinding(sessionId)} />
      {duplicate && <Notice text={t('finding.duplicate')} />}
      {similar.length > 0 && (
        <Notice text={t('finding.similar')}>
          <ul className="olg-rows">
            {similar.map((each) => (
              <FindingLink key={each.id} {...each} />
            ))}
          </ul>
        </Notice>
      )}
      <FindingPage key={findingId} id={findingId} version={version} onRecorded={onRecorded} onDeleted={onDeleted} />
    </>
  )
}

export function FindingsTab(): ReactNode {
  const { findingId } = useView()
  return (
    <Tab label={t('tab.findings')} place={findingId}>
      {(state) => <Findings state={state} findingId={findingId} />}
    </Tab>
  )
}
