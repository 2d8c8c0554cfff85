import { Button, Modal } from '@deepseek-ai/dsh-client-ui-primitives'
import { useEffect, useId, useRef, type FormEvent, type ReactNode, type RefObject } from 'react'
import type { Trouble } from '../data/channel.ts'
import type { Action } from '../data/hooks.ts'
import { language, t } from '../words/index.ts'
import { Refusal } from './fields.tsx'
import { ActionState } from './states.tsx'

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

/** The host's modal closes at any click beside it. This gives an `onClose` that ignores such a click once something is typed. */
function useKeptInput(form: RefObject<HTMLFormElement>, onClose: () => void): () => void {
  const state = useRef({ isEdited: false, isBeside: false })
  useEffect(() => {
    const listening = new AbortController()
    const options = { capture: true, signal: listening.signal }
    const isInside = ({ target }: Event): boolean => (target as Element).closest('[role=dialog]') !== null
    form.current?.addEventListener('input', () => (state.current.isEdited = true), options)
    document.addEventListener('pointerdown', (event) => (state.current.isBeside = !isInside(event)), options)
    document.addEventListener('keydown', () => (state.current.isBeside = false), options)
    return () => listening.abort()
  }, [form])
  return () => {
    if (!state.current.isEdited || !state.current.isBeside) onClose()
  }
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
  const close = useKeptInput(form, onClose)

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    if (unready) return
    const data = new FormData(event.currentTarget)
    const answer = await onSubmit((name) => String(data.get(name) ?? ''))
    if (answer && !answer.failure) onClose()
    form.current?.querySelector<HTMLElement>(`[name="${answer?.failure?.field}"]`)?.focus()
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
      onClose={close}
      footer={footer}
      className={`olg olg-dialog${wide ? ' olg-wide' : ''}`}
      contentClassName="olg-dialog-content"
    >
      <form
        ref={form}
        id={id}
        className="olg-form"
        noValidate
        lang={language.get()}
        onSubmit={(event) => void submit(event)}
      >
        {hint && <p className="olg-muted">{hint}</p>}
        <ActionState action={action} />
        <Refusal.Provider value={action.failure}>{children}</Refusal.Provider>
      </form>
    </Modal>
  )
}
