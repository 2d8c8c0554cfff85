import type { ReactNode } from 'react'
import { reason, sentenceOf } from '../../domain/reasons/reason.ts'
import type { Diagnosis } from '../../service/care/doctor.ts'
import { Status } from '../parts/marks.tsx'
import { Notice } from '../parts/states.tsx'
import { Facts } from '../parts/tables.tsx'
import { explain, language, t } from '../words/index.ts'
import { clauseIn } from '../words/say.ts'

const listOf = (items: string[]): string => items.join(t('semicolon')) || t('doctor.none')

function factsOf(diagnosis: Diagnosis): [string, string][] {
  const { versions, home, profiles, integrity, route, tasks, findings, newestBackup, gate, checks, hosts } = diagnosis
  const releases = [`dsh-outcome-ledger ${versions.outcomeLedger}`, `Node ${versions.node}`]
  const originOf = (source: string | undefined): string =>
    t(source === 'detection' ? 'doctor.detected' : 'doctor.declared')
  return [
    [t('doctor.checks'), listOf(checks.map(({ description, source }) => `${description} (${originOf(source)})`))],
    [t('doctor.gate'), gate],
    [t('doctor.ledger'), t(`doctor.${integrity}`, { route: route ?? '', tasks: tasks ?? 0, findings: findings ?? 0 })],
    [t('doctor.backup'), newestBackup ?? t('doctor.none')],
    [t('doctor.home'), home],
    [t('doctor.versions'), listOf(versions.dsh ? [...releases, `DSH ${versions.dsh}`] : releases)],
    [
      t('doctor.profiles'),
      listOf(profiles.map(({ name, version }) => `${name} (${version ?? t('doctor.notInstalled')})`)),
    ],
    // What is missing is among the problems.
    ...hosts.map(({ profile, working }): [string, string] => [
      t('doctor.works', { profile }),
      listOf(working.map((feature) => clauseIn(language.get(), reason('host-feature', { feature })))),
    ]),
  ]
}

export function DoctorCard({ diagnosis }: { diagnosis: Diagnosis }): ReactNode {
  const { healthy, problems, notes } = diagnosis
  return (
    <>
      <div className="olg-card-verdict">
        <Status tone={healthy ? 'good' : 'bad'}>
          {healthy ? t('doctor.healthy') : t('doctor.problems', { n: problems.length })}
        </Status>
      </div>
      {problems.map(({ message, remedy }, index) => (
        <Notice key={index} text={`${explain(sentenceOf(message))}\n${explain(remedy)}`} />
      ))}
      {notes.map((note, index) => (
        <Notice key={index} tone="idle" text={explain(note)} />
      ))}
      <Facts facts={factsOf(diagnosis)} />
    </>
  )
}
