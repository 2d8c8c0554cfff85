import type { TurnFindings } from '../../service/web/turn-findings.ts'
import type { CommandProps } from '../host.ts'
import { t } from '../words/index.ts'
import { Cell, useCell } from './cell.ts'
import { useSessionId } from './hooks.ts'

/** Where a person is in a session's views. It outlasts a change of tab. */
interface ViewState {
  /** Without one, the session's own task. */
  taskId?: string
  findingId?: string
  /** The Outcome tab shows the session's own task, so the strip need not repeat it. */
  isReviewing?: boolean
  /** The last of our commands that was typed. */
  command?: CommandProps['node']
  /** For the dock, which alone is given the composer and the conversation: text to add, and a call to go to. */
  draft?: string
  callSeq?: number
  /** The dock asks for these, and the turns show them. */
  turnFindings?: TurnFindings
  /** What `useKept` holds. */
  kept?: Record<string, unknown>
}

const views = new Cell<Record<string, ViewState | undefined>>({})

export const useView = (): ViewState => useCell(views)[useSessionId()] ?? {}

export function updateView(sessionId: string, change: ViewState): void {
  views.set({ ...views.get(), [sessionId]: { ...views.get()[sessionId], ...change } })
}

/** Like `useState`, for a value that a person expects to find again after looking elsewhere. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const sessionId = useSessionId()
  const value = (useView().kept?.[name] ?? initial) as Value
  return [value, (next) => updateView(sessionId, { kept: { ...views.get()[sessionId]?.kept, [name]: next } })]
}

const tabs = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('[role=tab]')]

/** The host has no call that selects a tab, or one that focuses the composer. */
const openTab = (label: string): void =>
  tabs()
    .find(({ textContent }) => textContent === label)
    ?.click()

export const focusComposer = (): void => document.querySelector<HTMLElement>('[data-composer-card] textarea')?.focus()

export function showTask(sessionId: string, taskId?: string): void {
  updateView(sessionId, { taskId })
  openTab(t('tab.outcome'))
}

export function showFinding(sessionId: string, findingId?: string): void {
  updateView(sessionId, { findingId })
  openTab(t('tab.findings'))
}

/** The conversation is the host's first tab. */
export function showCall(sessionId: string, callSeq: number): void {
  updateView(sessionId, { callSeq })
  tabs()[0]?.click()
}
