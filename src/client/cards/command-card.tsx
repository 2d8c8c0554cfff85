import type { ReactNode } from 'react'
import { useQuery } from '../data/hooks.ts'
import type { CommandProps } from '../host.ts'
import { Folded, Output, Time } from '../parts/layout.tsx'
import { Busy, Status } from '../parts/marks.tsx'
import { Problem } from '../parts/states.tsx'
import { language, t } from '../words/index.ts'
import { CardBody } from './card-body.tsx'

/** A command's reply as it was then. Once the host has restarted, only the text in the session log is left. */
export function Card({
  node: { name, time, outcome, commandId },
  aside,
}: {
  node: CommandProps['node']
  aside?: ReactNode
}): ReactNode {
  const { reply, loading } = useQuery('command', { commandId }, `${time} ${outcome?.kind}`)
  const { verb, card, failure } = reply ?? {}
  return (
    <article className="olg olg-card" lang={language.get()} aria-label={`/${name}`}>
      <header>
        <code>{`/${name} ${verb ?? ''}`.trim()}</code>
        {!outcome && <Busy>{t('command.running')}</Busy>}
        {outcome?.kind === 'error' && <Status tone="bad">{t('command.error')}</Status>}
        <Time at={time} />
        {aside}
      </header>
      {card && (
        <div className="olg-card-body">
          <CardBody verb={verb} card={card} />
        </div>
      )}
      <Problem failure={failure} />
      {outcome?.text && !loading && (
        <Folded title={t('command.text')} open={!card && !failure}>
          <Output text={outcome.text} />
        </Folded>
      )}
    </article>
  )
}

export const CommandCard = ({ node }: CommandProps): ReactNode => <Card node={node} />
