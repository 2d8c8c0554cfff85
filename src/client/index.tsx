import type { ComponentType } from 'react'
import { CommandCard } from './cards/command-card.tsx'
import { connect } from './data/channel.ts'
import { updateView } from './data/view-state.ts'
import { FindingsTab } from './findings/findings-tab.tsx'
import { TurnFindings } from './findings/mentions.tsx'
import { addBelowTurns, loadEarlier, type Context, type DockProps, type SlotEntry } from './host.ts'
import { Dock } from './outcome/dock.tsx'
import { OutcomeTab } from './outcome/outcome-tab.tsx'
import { guarded } from './parts/guard.tsx'
import base from './styles/base.css'
import chat from './styles/chat.css'
import dialogs from './styles/dialogs.css'
import review from './styles/review.css'
import strip from './styles/strip.css'
import tabs from './styles/tabs.css'
import { language, t } from './words/index.ts'

const COMMANDS = ['outcome', 'findings']

function mount(ctx: Context): void {
  connect(ctx.connection.rpc)
  ctx.effect(() => {
    const style = document.head.appendChild(
      Object.assign(document.createElement('style'), { textContent: base + strip + chat + tabs + review + dialogs }),
    )
    return () => style.remove()
  })
  ctx.effect(() => {
    const follow = (): void => language.set(ctx.locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en')
    follow()
    return ctx.locale.subscribe(follow)
  })
  ctx.on('command/executed', (sessionId, name, outcome) => {
    if (COMMANDS.includes(name)) updateView(sessionId, { command: { name, outcome, time: Date.now() } })
  })

  function add<Props extends { sessionId: string }>(entry: SlotEntry, component: ComponentType<Props>): void {
    ctx.slots.inject(entry.name, () => ctx.slots.register(entry, guarded(component)))
  }
  add({ name: 'conversation.input.dock', id: 'outcome-ledger', order: 20 }, (props: DockProps) => (
    <Dock host={props} loadEarlier={() => loadEarlier(ctx, props.sessionId)} />
  ))
  add({ name: 'conversation.view', id: 'outcome-ledger', order: 20, label: () => t('tab.outcome') }, OutcomeTab)
  add({ name: 'conversation.view', id: 'finding-ledger', order: 21, label: () => t('tab.findings') }, FindingsTab)
  for (const key of COMMANDS) add({ name: 'conversation.chat.commandview', key }, CommandCard)
  // Apart, so that a host which refuses these rows still gets all the rest.
  ctx.inject(['slots'], (inner) => addBelowTurns(inner, guarded(TurnFindings)))
}

// No `inject` is exported: a missing service would then replace the whole app with an error page.
export function apply(ctx: Context): void {
  ctx.inject(['slots', 'locale', 'connection'], mount)
}
