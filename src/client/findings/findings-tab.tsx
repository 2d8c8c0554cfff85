import { useState, type ReactNode } from 'react'
import type { Recorded } from '../../service/findings/index.ts'
import type { SessionState } from '../../service/web/protocol.ts'
import { useSessionId, useVersion } from '../data/hooks.ts'
import { showFinding, useView } from '../data/view-state.ts'
import { Back, Tab } from '../parts/layout.tsx'
import { Notice } from '../parts/states.tsx'
import { t } from '../words/index.ts'
import { FindingList, NO_CHOICES } from './finding-list.tsx'
import { FindingPage } from './finding-page.tsx'
import { FindingLink } from './standing.tsx'

function Findings({ state, findingId }: { state: SessionState; findingId: string | undefined }): ReactNode {
  const sessionId = useSessionId()
  const version = useVersion(state, true)
  // Kept here, so that the list is as it was when a person comes back from a finding.
  const [choices, setChoices] = useState(NO_CHOICES)
  const [recorded, setRecorded] = useState<Recorded>()

  function onRecorded(result: Recorded): void {
    setRecorded(result)
    showFinding(sessionId, result.finding.id)
  }

  if (findingId === undefined) {
    return (
      <>
        {!state.findingsEnabled && <Notice text={t('findings.disabled')} />}
        <FindingList choices={choices} version={version} onChange={setChoices} onRecorded={onRecorded} />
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
      <FindingPage key={findingId} id={findingId} version={version} onRecorded={onRecorded} />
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
