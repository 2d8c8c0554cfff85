import { Input } from '@deepseek-ai/dsh-client-ui-primitives'
import { createContext, useContext, useId, type InputHTMLAttributes, type ReactNode } from 'react'
import type { Trouble } from '../data/channel.ts'
import { explain, t } from '../words/index.ts'
import { Icon } from './icons.tsx'
import { Prose } from './marks.tsx'

/** Why the form around a field was last refused. */
export const Refusal = createContext<Trouble | undefined>(undefined)

interface FieldProps extends Pick<
  InputHTMLAttributes<HTMLInputElement>,
  'name' | 'placeholder' | 'defaultValue' | 'required'
> {
  label: string
  /** Makes it a text area. */
  rows?: number
}

export function Field({ label, rows, ...given }: FieldProps): ReactNode {
  const refusal = useContext(Refusal)
  const messageId = useId()
  const isRefused = refusal !== undefined && refusal.field === given.name
  const input = { ...given, 'aria-invalid': isRefused, 'aria-describedby': isRefused ? messageId : undefined }
  return (
    <div className="olg-field">
      <label className="olg-field">
        <span>
          {label}
          {!input.required && <small> {t('optional')}</small>}
        </span>
        {rows ? <textarea rows={rows} {...input} /> : <Input autoComplete="off" spellCheck={false} {...input} />}
      </label>
      {isRefused && (
        <p id={messageId} className="olg-refusal" role="alert">
          <Prose text={explain(refusal.reason)} />
        </p>
      )}
    </div>
  )
}

export function Tick({ name, label, ticked }: { name: string; label: ReactNode; ticked?: boolean }): ReactNode {
  return (
    <label className="olg-check">
      <input type="checkbox" name={name} defaultChecked={ticked} />
      {label}
    </label>
  )
}

interface SelectProps<Value extends string> {
  label: string
  /** For a filter, the label is not shown. */
  compact?: boolean
  value: Value
  options: readonly Value[]
  nameOf(value: NoInfer<Value>): string
  onChange(value: NoInfer<Value>): void
}

export function Select<Value extends string>({
  label,
  compact,
  value,
  options,
  nameOf,
  onChange,
}: SelectProps<Value>): ReactNode {
  const select = (
    <span className="olg-select" data-compact={compact}>
      <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
        {options.map((option) => (
          <option key={option} value={option}>
            {nameOf(option)}
          </option>
        ))}
      </select>
    </span>
  )
  return compact ? (
    select
  ) : (
    <label className="olg-field">
      <span>{label}</span>
      {select}
    </label>
  )
}

export function Search({
  label,
  value,
  onChange,
}: {
  label: string
  value: string
  onChange(typed: string): void
}): ReactNode {
  return (
    <Input
      className="olg-search"
      type="search"
      icon={<Icon name="search" size={16} />}
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  )
}
