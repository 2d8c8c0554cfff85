import type { ReactNode } from 'react'
import type { DispositionStatus } from '../../domain/disposition.ts'
import type { CriterionResult } from '../../domain/criterion-result.ts'
import type { RunStatus } from '../../domain/verification-run.ts'
import { Status, Tag, type Tone } from '../parts/marks.tsx'
import { t } from '../words/index.ts'

export const VERDICTS: readonly RunStatus[] = ['passed', 'failed', 'inconclusive', 'not-run']
const VERDICT_TONES: Record<RunStatus, Tone> = {
  passed: 'good',
  failed: 'bad',
  inconclusive: 'doubt',
  'not-run': 'idle',
}
export const STATUS_TONES: Record<CriterionResult['status'], Tone> = {
  pass: 'good',
  fail: 'bad',
  unknown: 'doubt',
  'not-applicable': 'idle',
}

export function Verdict({ status, stale }: { status: RunStatus; stale?: boolean }): ReactNode {
  return <Status tone={stale ? 'stale' : VERDICT_TONES[status]}>{t(`verdict.${stale ? 'stale' : status}`)}</Status>
}

export const DispositionTag = ({ status }: { status: DispositionStatus }): ReactNode =>
  status !== 'none' && <Tag>{t(`disposition.${status}`)}</Tag>
