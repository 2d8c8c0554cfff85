import { Button, Modal } from '@deepseek-ai/dsh-client-ui-primitives'
import { useEffect, useId, useRef, type FormEvent, type ReactNode, type RefObject } from 'react'
import type { Trouble } from '../data/channel.ts'
import type { Action } from '../data/hooks.ts'
import { language, t } from '../words/index.ts'
import { Problem } from './states.tsx'

/** The host's modal leaves the focus alone. This takes it in, keeps it there, and gives it back. */
function useFocusInside(form: RefObject<HTMLFormElement>): void {
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null
    const stops = (): HTMLElement[] => [
      ...(form.current
        ?.closest('[role=dialog]')
        ?.querySelectorAll<HTMLElement>('button, input, select, textarea, [tabindex="0"]') ?? []),
    ]
    function wrapAround(event: KeyboardEvent): void {
      if (event.key !== 'Tab') return
      const all = event.shiftKey ? stops().reverse() : stops()
      if (all.slice(0, -1).includes(document.activeElement as HTMLElement)) return
      event.preventDefault()
      all[0]?.focus()
    }
    ;(form.current?.querySelector<HTMLElement>('[required], textarea') ?? stops()[0])?.focus()
    document.addEventListener('keydown', wrapAround)
    return () => {
      document.removeEventListener('keydown', wrapAround)
      opener?.focus()
    }
  }, [form])
}

interface DialogProps {
  title: string
  hint?: string
  confirm: string
  wide?: boolean
  /** There is nothing to confirm yet. */
  unready?: boolean
  action: Action
  /** The dialog closes once this has succeeded. */
  onSubmit(field: (name: string) => string): Promise<{ failure?: Trouble } | undefined>
  onClose(): void
  children: ReactNode
}

export function Dialog({
  title,
  hint,
  confirm,
  wide,
  unready,
  action,
  onSubmit,
  onClose,
  children,
}: DialogProps): ReactNode {
  const id = useId()
  const form = useRef<HTMLFormElement>(null)
  useFocusInside(form)

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    if (unready) return
    const data = new FormData(event.currentTarget)
    const answer = await onSubmit((name) => String(data.get(name) ?? ''))
    if (answer && !answer.failure) onClose()
  }

  const footer = (
    <>
      <Button variant="outline" onClick={onClose}>
        {t('cancel')}
      </Button>
      <Button variant="primary" type="submit" form={id} aria-disabled={action.busy || unready}>
        {confirm}
      </Button>
    </>
  )
  return (
    <Modal
      open
      title={title}
      closeLabel={t('close')}
      onClose={onClose}
      footer={footer}
      className={`olg olg-dialog${wide ? ' olg-wide' : ''}`}
      contentClassName="olg-dialog-content"
    >
      <form ref={form} id={id} className="olg-form" lang={language.get()} onSubmit={(event) => void submit(event)}>
        {hint && <p className="olg-muted">{hint}</p>}
        <Problem failure={action.failure} />
        {children}
      </form>
    </Modal>
  )
}
