import { causeOf } from './cause.ts'
import type { PrintedResult, Status } from './result.ts'

export function jvmResult(className: string, method: string, status: Status): PrintedResult {
  // Gradle keeps a method's empty brackets, and Surefire does not.
  const id = `${className}.${method.replace(/\(\)$/, '')}`
  return { id, status, origin: { kind: 'jvm', className } }
}

/** An exception and its message, without the stack. Gradle's short form has a place where others have a message. */
export function exceptionCause(lines: readonly string[]): string | undefined {
  const start = lines.findIndex(Boolean)
  const end = lines.findIndex((line, at) => at > start && /^\s*(?:at |Caused by: )|^\[\w+\]/.test(line))
  return causeOf(...lines.slice(Math.max(0, start), end < 0 ? start + 1 : end))
}
