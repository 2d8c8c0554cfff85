import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { Trouble } from '../data/channel.ts'
import type { Action } from '../data/hooks.ts'
import { explain, isWord, language, t } from '../words/index.ts'
import { Busy, Mark, Prose, type Tone } from './marks.tsx'

/** An error without data has only English words, which say more than its code does to those who read them. */
export function troubleText({ code, message, reason }: Trouble): string {
  if (code === 'unreachable') return t('unreachable.action')
  if (reason) return explain(reason)
  const [own, general] = [`error.${code}`, `error.general.${code}`]
  if (isWord(own)) return t(own)
  if (language.get() === 'en') return message
  return isWord(general) ? t(general) : t('error.other', { code })
}

interface NoticeProps {
  tone?: Tone
  text: string
  aside?: ReactNode
  children?: ReactNode
}

export function Notice({ tone = 'alert', text, aside, children }: NoticeProps): ReactNode {
  return (
    <div className="olg-notice" role={tone === 'bad' ? 'alert' : 'status'}>
      <Mark tone={tone} />
      <div>
        <Prose text={text} />
        {children}
      </div>
      {aside}
    </div>
  )
}

export const Problem = ({ failure }: { failure: Trouble | undefined }): ReactNode =>
  failure && <Notice tone="bad" text={troubleText(failure)} />

/** Why an action waits, or was refused. A refusal of one field stands beside that field instead. */
export function ActionState({ action: { waiting, failure, clear } }: { action: Action }): ReactNode {
  const end = (
    <button type="button" className="olg-link" onClick={clear}>
      {t(waiting ? 'waiting.stop' : 'dismiss')}
    </button>
  )
  if (waiting) return <Notice tone="stale" text={t('waiting')} aside={end} />
  return failure && !failure.field && <Notice tone="bad" text={troubleText(failure)} aside={end} />
}

export function Empty({ title, hint, children }: { title: string; hint: string; children?: ReactNode }): ReactNode {
  return (
    <div className="olg-empty">
      <strong>{title}</strong>
      <p>
        <Prose text={hint} />
      </p>
      {children}
    </div>
  )
}

/** In place of what is still loading, or could not be loaded. */
export function Unloaded({ failure, retry }: { failure: Trouble | undefined; retry(): void }): ReactNode {
  if (!failure)
    return (
      <div className="olg-empty olg-loading" role="status">
        <Busy>{t('loading')}</Busy>
      </div>
    )
  const silent = failure.code === 'unreachable' ? 'unreachable' : undefined
  const known = failure.off ? 'off' : silent
  return (
    <Empty title={t(known ?? 'failure')} hint={known ? t(`${known}.hint`) : troubleText(failure)}>
      {failure.off && (
        <pre className="olg-code">
          {failure.code}: {failure.message}
        </pre>
      )}
      <Button variant="outline" size="sm" onClick={retry}>
        {t('retry')}
      </Button>
    </Empty>
  )
}
