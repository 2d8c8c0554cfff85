import type { Step } from './flow.ts'
import { isKnown, UNKNOWN } from './scope.ts'

const PLAIN_MODULE = /^(?:node:)?(?:re|os|io|sys|json|pathlib|textwrap|shutil|fs|path)$/
const IMPORTED = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([\w., \t]+))|\brequire\(\s*['"]([^'"]*)/gm
/** A message of a few plain words, as in `print("done")`. */
const REMARK = /\b(?:print|console\.log)\((["'])(?![^"']*(?:pass|success))[a-z .:!-]{0,60}\1\)/gi
const MAY_PRINT =
  /print|console|std(?:out|err)|\/dev\/|os\.write|open\(\s*\d|write\w*\(\s*\d|system|popen|spawn|exec|eval|__import__|getattr|import\s*\(|\bfrom\s*['"]|;\s*(?:import|from)\b|require\((?!\s*['"])/

/** A script in the line itself that, like those with which agents edit files, prints nothing of its own making and runs no other code. */
export function isMuteScript({ argv: [name, ...args], input }: Step): boolean {
  if (name === 'perl')
    return (
      args.some((arg) => /^-[\dp]*i/.test(arg)) &&
      args.every((arg) => isKnown(arg) && !/STD|system|exec|warn|die|`|qx/.test(arg))
    )
  if (name !== 'python' && name !== 'node') return false
  const heredoc = args.every((arg) => arg === '-') && input?.startsWith(UNKNOWN) ? input.slice(1) : undefined
  const source = args.length === 2 && /^-[ce]$/.test(args[0]!) ? args[1] : heredoc
  if (source === undefined || !isKnown(source) || /\$[({\w]/.test(source) || MAY_PRINT.test(source.replace(REMARK, '')))
    return false
  return [...source.matchAll(IMPORTED)].every(([, from, listed, required]) =>
    (from ?? listed ?? required ?? '').split(',').every((each) => PLAIN_MODULE.test(each.trim())),
  )
}
