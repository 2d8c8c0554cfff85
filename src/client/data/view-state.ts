import type { CommandProps } from '../host.ts'
import { t } from '../words/index.ts'
import { Cell, useCell } from './cell.ts'
import { useSessionId } from './hooks.ts'

/** Where a person is in a session's views. It outlasts a change of tab. */
export interface ViewState {
  /** Without one, the session's own task. */
  taskId?: string
  findingId?: string
  /** The last of our commands that was typed. */
  command?: CommandProps['node']
}

const views = new Cell<Record<string, ViewState | undefined>>({})

export const useView = (): ViewState => useCell(views)[useSessionId()] ?? {}

export function updateView(sessionId: string, change: ViewState): void {
  views.set({ ...views.get(), [sessionId]: { ...views.get()[sessionId], ...change } })
}

/** The host has no call that selects a tab, or one that focuses the composer. */
function openTab(label: string): void {
  ;[...document.querySelectorAll<HTMLElement>('[role=tab]')].find(({ textContent }) => textContent === label)?.click()
}

export const focusComposer = (): void => document.querySelector('textarea')?.focus()

export function showTask(sessionId: string, taskId?: string): void {
  updateView(sessionId, { taskId })
  openTab(t('tab.outcome'))
}

export function showFinding(sessionId: string, findingId?: string): void {
  updateView(sessionId, { findingId })
  openTab(t('tab.findings'))
}
