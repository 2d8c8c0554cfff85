import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import { useAction, useQuery } from '../data/hooks.ts'
import { Diff } from '../parts/diff.tsx'
import { Section } from '../parts/layout.tsx'
import { Status } from '../parts/marks.tsx'
import { ActionState, Unloaded } from '../parts/states.tsx'
import { t } from '../words/index.ts'

/** A finding on its way to being a rule: proposed, approved, written. */
export function Promotion({ id, version }: { id: string; version: string }): ReactNode {
  const action = useAction()
  const { reply, failure, reload } = useQuery('promotion', { id }, version)
  if (!reply) return <Unloaded failure={failure} retry={reload} />
  const { state, path, rule, diff, digest, update } = reply
  if (state === 'not_applicable' || state === 'rejected') return null

  // Approving again is how a person confirms a rule that has changed since.
  const isUnapproved = state === 'proposed' || action.failure?.code === 'export-approval-invalid'
  const next = isUnapproved && !update ? 'approve' : 'apply'
  const take = (step: typeof next | 'reject'): void => void action.run('promote', { id, step, digest })
  return (
    <Section
      title={t('promotion', { path })}
      aside={<Status tone={state === 'proposed' ? 'doubt' : 'good'}>{t(`event.promotion_${state}`)}</Status>}
    >
      {diff === '' ? <pre className="olg-code">{rule}</pre> : <Diff patch={diff} />}
      {(update || state === 'proposed' || state === 'approved') && (
        <div className="olg-actions">
          <Button size="sm" variant="primary" aria-disabled={action.busy} onClick={() => take(next)}>
            {next === 'approve' ? t('approve') : t('promotion.apply', { path })}
          </Button>
          {state !== 'applied' && (
            <Button size="sm" variant="outline" aria-disabled={action.busy} onClick={() => take('reject')}>
              {t('promotion.reject')}
            </Button>
          )}
        </div>
      )}
      <ActionState action={action} />
    </Section>
  )
}
