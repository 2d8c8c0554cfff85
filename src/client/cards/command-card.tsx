import type { ReactNode } from 'react'
import type { CommandReply } from '../../service/web/cards.ts'
import { useQuery } from '../data/hooks.ts'
import type { CommandProps } from '../host.ts'
import { Folded, Output, Time } from '../parts/layout.tsx'
import { Busy, Status } from '../parts/marks.tsx'
import { Problem } from '../parts/states.tsx'
import { language, t } from '../words/index.ts'
import { CardBody } from './card-body.tsx'

/** Whether the data says all that the reply's text does, or the most of it, or only how the text begins. */
function coverageOf({ card, failure }: CommandReply): 'all' | 'most' | 'start' | 'nothing' {
  if (failure) return failure.reason ? 'all' : 'start'
  if (!card) return 'nothing'
  if (card.kind === 'told') return card.hasListing ? 'start' : 'all'
  return ['help', 'doctor', 'report', 'gate'].includes(card.kind) ? 'all' : 'most'
}

function Reply({ reply, text }: { reply: CommandReply; text: string | undefined }): ReactNode {
  const { verb, card, failure, isUpdated } = reply
  const coverage = coverageOf(reply)
  // The text is English, so in English it would only say its start again.
  if (coverage === 'nothing' || (coverage === 'start' && language.get() === 'en')) return text && <Output text={text} />
  return (
    <>
      {card && (
        <div className="olg-card-body" data-kind={card.kind}>
          <CardBody verb={verb} card={card} isUpdated={isUpdated} />
        </div>
      )}
      <Problem failure={failure} />
      {text && coverage !== 'all' && (
        <Folded title={t('command.text')} open={coverage === 'start'}>
          <Output text={text} />
        </Folded>
      )}
    </>
  )
}

/** A command's reply as it was then. */
export function Card({
  node: { name, time, outcome, commandId },
  aside,
}: {
  node: CommandProps['node']
  aside?: ReactNode
}): ReactNode {
  const { reply = {}, loading } = useQuery('command', { commandId }, `${time} ${outcome?.kind}`)
  return (
    <article className="olg olg-card" lang={language.get()} aria-label={`/${name}`}>
      <header>
        <code>{`/${name} ${reply.verb ?? ''}`.trim()}</code>
        {!outcome && <Busy>{t('command.running')}</Busy>}
        {outcome?.kind === 'error' && !reply.failure?.reason && <Status tone="bad">{t('command.error')}</Status>}
        {reply.isUpdated && <span className="olg-meta">{t('command.updated')}</span>}
        <Time at={time} />
        {aside}
      </header>
      {!loading && <Reply reply={reply} text={outcome?.text} />}
    </article>
  )
}

export const CommandCard = ({ node }: CommandProps): ReactNode => <Card node={node} />
