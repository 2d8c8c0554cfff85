import { Component, type ComponentType, type ReactNode } from 'react'
import { useCell } from '../data/cell.ts'
import { SessionContext } from '../data/hooks.ts'
import { language, t } from '../words/index.ts'

/** The host would drop an entry that throws until the page is reloaded. */
class Boundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false }

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true }
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children
    return (
      <p className="olg olg-crashed" role="alert">
        {t('crashed')}{' '}
        <button type="button" className="olg-link" onClick={() => this.setState({ crashed: false })}>
          {t('retry')}
        </button>
      </p>
    )
  }
}

/** A slot's entry: it knows its session, follows the language, and keeps its faults to itself. */
export function guarded<Props extends { sessionId: string }>(Entry: ComponentType<Props>): ComponentType<Props> {
  return function Guarded(props) {
    useCell(language)
    return (
      <SessionContext.Provider key={props.sessionId} value={props.sessionId}>
        <Boundary>
          <Entry {...props} />
        </Boundary>
      </SessionContext.Provider>
    )
  }
}
