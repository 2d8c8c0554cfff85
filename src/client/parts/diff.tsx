import type { ReactNode } from 'react'
import type { DiffLine } from '../../service/web/file-diff.ts'
import { t } from '../words/index.ts'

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

export function NumberedDiff({ lines, omitted }: { lines: DiffLine[]; omitted: number }): ReactNode {
  return (
    <>
      {lines.length > 0 && (
        <pre className="olg-code olg-diff">
          {lines.map(({ sign, number = '', text }, index) => (
            <span key={index} data-sign={sign} data-line={number}>
              {sign === '@' ? '⋯\n' : `${sign} ${text}\n`}
            </span>
          ))}
        </pre>
      )}
      {omitted > 0 && <p className="olg-meta">{t('diff.omitted', { n: omitted })}</p>}
    </>
  )
}
