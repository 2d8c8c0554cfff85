// What the page and the bundler supply. Only the primitives that we use are declared.

declare module '@deepseek-ai/dsh-client-ui-primitives' {
  import type { ButtonHTMLAttributes, FC, InputHTMLAttributes, ReactNode } from 'react'

  export const Button: FC<
    {
      variant?: 'primary' | 'ghost' | 'outline'
      size?: 'md' | 'sm'
      icon?: ReactNode
    } & ButtonHTMLAttributes<HTMLButtonElement>
  >
  export const Pill: FC<{ active?: boolean } & ButtonHTMLAttributes<HTMLButtonElement>>
  export const Input: FC<{ icon?: ReactNode } & InputHTMLAttributes<HTMLInputElement>>
  export const StateDot: FC<{ state: 'done' | 'warning' | 'ongoing' | 'error' }>
  export const Modal: FC<{
    open: boolean
    onClose(): void
    title: string
    closeLabel?: string
    description?: string
    footer?: ReactNode
    className?: string
    contentClassName?: string
    children?: ReactNode
  }>
}

declare module '*.css' {
  const text: string
  export default text
}
