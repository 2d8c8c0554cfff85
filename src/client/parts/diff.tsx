import type { ReactNode } from 'react'

/** A unified diff. Its own signs stay, so that no line depends on colour. */
export function Diff({ patch }: { patch: string }): ReactNode {
  const lines = patch.trimEnd().split('\n')
  const body = lines.slice(
    Math.max(
      0,
      lines.findIndex((line) => line.startsWith('@@')),
    ),
  )
  return (
    <pre className="olg-code olg-diff">
      {body.map((line, index) => (
        <span key={index} data-sign={line[0]}>
          {line}
          {'\n'}
        </span>
      ))}
    </pre>
  )
}
