import type { ReactNode } from 'react'
import type { Help } from '../../service/web/cards.ts'
import { Prose } from '../parts/marks.tsx'
import { Facts } from '../parts/tables.tsx'
import { HELP_IN_CHINESE } from '../words/help.ts'
import { language, t } from '../words/index.ts'

export function HelpCard({ help: { group, verbs, details } }: { help: Help }): ReactNode {
  const translated = (name: string): readonly [string, string?] | undefined =>
    language.get() === 'zh' ? HELP_IN_CHINESE[group][name] : undefined
  const [verb] = verbs
  if (verb && verbs.length === 1) {
    const [summary, more] = translated(verb.name) ?? [verb.summary, details]
    return (
      <>
        <p>{summary}</p>
        <pre className="olg-code">{more ? `${verb.usage}\n\n${more}` : verb.usage}</pre>
      </>
    )
  }
  return (
    <>
      <Facts facts={verbs.map(({ name, summary }) => [name, translated(name)?.[0] ?? summary])} />
      <p className="olg-muted">
        <Prose text={t('help.more', { group })} />
      </p>
    </>
  )
}
