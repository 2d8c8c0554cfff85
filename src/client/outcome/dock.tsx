import { useState, type ReactNode } from 'react'
import type { SessionState } from '../../service/web/protocol.ts'
import { Card } from '../cards/command-card.tsx'
import type { Trouble } from '../data/channel.ts'
import { checkingOf, usePolled } from '../data/hooks.ts'
import { updateView, useView } from '../data/view-state.ts'
import { FollowTurnFindings } from '../findings/mentions.tsx'
import type { DockProps } from '../host.ts'
import { Dismiss } from '../parts/layout.tsx'
import { Busy, Status } from '../parts/marks.tsx'
import { troubleText } from '../parts/states.tsx'
import { explain, language, t } from '../words/index.ts'
import { FillComposer, GoToCall } from './errands.tsx'
import { HostGaps } from './host-gaps.tsx'
import { Summary, TaskStrip } from './strip.tsx'

function TroubleStrip({ failure }: { failure: Trouble }): ReactNode {
  const [dismissed, setDismissed] = useState(false)
  const isUnreachable = failure.code === 'unreachable'
  const title = isUnreachable ? 'unreachable' : 'verdict'
  return (
    !dismissed && (
      <section className="olg-strip" aria-label={t('verdict')} data-state="trouble">
        <Summary
          lead={<Status tone="alert">{t(failure.off ? 'off' : title)}</Status>}
          reason={isUnreachable ? t('unreachable.hint') : troubleText(failure)}
        />
        <Dismiss onClick={() => setDismissed(true)} />
      </section>
    )
  )
}

/** A reply cannot change once the host shows it, so a long command's progress is here. */
const CommandProgress = ({ command }: Pick<SessionState, 'command'>): ReactNode =>
  command && (
    <section className="olg-strip" aria-label={t('command.running')}>
      <Busy>{`/${command.name} ${command.verb}`}</Busy>
      <span className="olg-reason">{explain(command.progress)}</span>
    </section>
  )

/** What stands above the composer. */
export function Dock({ host, loadEarlier }: { host: DockProps; loadEarlier(): Promise<void> }): ReactNode {
  const { sessionId, useSession } = host
  const { state, failure } = usePolled()
  const { task, hostGaps, command: running } = state ?? {}
  const { command, draft, callSeq } = useView()
  const working = useSession((session) => session.running)
  const blank = useSession((session) => session.blank)
  return (
    <div className="olg olg-dock" lang={language.get()}>
      {/* Before the first prompt the host shows no chat, and so no answer to a command. */}
      {blank && command && (
        <Card node={command} aside={<Dismiss onClick={() => updateView(sessionId, { command: undefined })} />} />
      )}
      {draft !== undefined && <FillComposer host={host} text={draft} />}
      {callSeq !== undefined && <GoToCall key={callSeq} host={host} seq={callSeq} loadEarlier={loadEarlier} />}
      {failure && (failure.off || task?.quiet === false) && <TroubleStrip failure={failure} />}
      {hostGaps && <HostGaps gaps={hostGaps} />}
      <CommandProgress command={running} />
      {state && <FollowTurnFindings version={working ? 'working' : state.ledgerVersion} />}
      {state && task && (
        <TaskStrip
          key={task.contractId}
          task={task}
          checking={checkingOf(state, task)}
          working={working}
          hidden={failure !== undefined}
        />
      )}
    </div>
  )
}
