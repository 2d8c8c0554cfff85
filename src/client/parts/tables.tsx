import type { ReactNode } from 'react'
import { numberText } from '../words/index.ts'

/** Each name beside its value. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="olg-facts">
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

type Cell = string | number | null

const textOf = (cell: Cell): string => (typeof cell === 'number' ? numberText(cell) : (cell ?? '-'))

/** The first cell names its row, and the others are figures. */
export function Figures({ heading, rows }: { heading: string[]; rows: Cell[][] }): ReactNode {
  return (
    <div className="olg-figures" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {heading.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr key={cells[0]}>
              {cells.map((cell, column) => (
                <td key={column}>{textOf(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
