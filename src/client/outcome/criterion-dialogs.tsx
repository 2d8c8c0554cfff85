import { useState, type ReactNode } from 'react'
import type { CriterionInput } from '../../domain/criterion-input.ts'
import type { CriterionRow, TaskPage } from '../../service/web/task-page.ts'
import { seen, useAction } from '../data/hooks.ts'
import { Dialog } from '../parts/dialog.tsx'
import { Field, Select, Tick } from '../parts/fields.tsx'
import { explain, t } from '../words/index.ts'

/** The kinds that one field can state. `/outcome check` has the rest. */
const KINDS = {
  'command-exit': { example: 'npm test', specify: (command) => ({ kind: 'command-exit', command }) },
  'file-exists': { example: 'CHANGELOG.md', specify: (path) => ({ kind: 'file-exists', path }) },
  'file-absent': { example: 'debug.log', specify: (path) => ({ kind: 'file-absent', path }) },
  'git-scope': { example: 'src', specify: (folder) => ({ kind: 'git-scope', allowedPrefixes: [folder] }) },
  manual: { example: '', specify: (prompt) => ({ kind: 'manual', prompt }) },
} satisfies Record<string, { example: string; specify(typed: string): CriterionInput['specification'] }>
type Kind = keyof typeof KINDS

export function AddCriterion({ task, onClose }: { task: TaskPage | undefined; onClose(): void }): ReactNode {
  const action = useAction()
  const [warns, setWarns] = useState(false)
  const [kind, setKind] = useState<Kind>('command-exit')
  return (
    <Dialog
      title={t('criterion.add')}
      confirm={t('add')}
      action={action}
      onClose={onClose}
      onSubmit={(field) =>
        action.run('addCriterion', {
          task: task && seen(task),
          criterion: {
            specification: KINDS[kind].specify(field('value')),
            severity: warns ? 'warning' : 'blocking',
          } satisfies CriterionInput,
          keep: field('keep') !== '',
        })
      }
    >
      <Select
        label={t('criterion.kind')}
        value={kind}
        options={Object.keys(KINDS) as Kind[]}
        nameOf={(each) => t(`kind.${each}`)}
        onChange={setKind}
      />
      <Field name="value" label={t(`field.${kind}`)} placeholder={KINDS[kind].example} required />
      <label className="olg-check">
        <input type="checkbox" checked={warns} onChange={() => setWarns(!warns)} />
        {t('criterion.onlyWarn')}
      </label>
      {kind === 'command-exit' && !warns && <Tick name="keep" label={t('criterion.keep')} />}
    </Dialog>
  )
}

interface OnCriterion {
  task: TaskPage
  criterion: CriterionRow
  onClose(): void
}

export function RemoveCriterion({ task, criterion, onClose }: OnCriterion): ReactNode {
  const action = useAction()
  return (
    <Dialog
      title={t('criterion.remove.title')}
      hint={t('criterion.remove.hint')}
      confirm={t('criterion.remove')}
      action={action}
      onClose={onClose}
      onSubmit={(field) =>
        action.run('removeCriterion', { task: seen(task), criterionId: criterion.id, forget: field('forget') !== '' })
      }
    >
      <p className="olg-quote">{explain(criterion.name)}</p>
      {criterion.isKept && <Tick ticked name="forget" label={t('criterion.forget')} />}
    </Dialog>
  )
}
