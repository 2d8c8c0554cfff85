import { resolve } from 'node:path'
import type { Word, WordPart } from 'unbash'
import { type Project, repositoryTop } from './context.ts'
import { isKnown, MKTEMP, type Scope, statusMark, temporaryFile, UNKNOWN } from './scope.ts'

function variable(name: string, scope: Scope, project: Project): string | undefined {
  if (name === '?') return statusMark('last')
  if (name === '@' || name === '*') return scope.args?.join(' ')
  if (/^[1-9]$/.test(name)) return scope.args && (scope.args[Number(name) - 1] ?? '')
  return scope.variables.get(name) ?? (name === 'PWD' ? scope.cwd : name === 'HOME' ? project.home : undefined)
}

function substitution({ text, pos }: WordPart, scope: Scope, project: Project): string | undefined {
  const command = text.replace(/^\$\(|^`|[)`]$/g, '').trim()
  const script = scope.variables.get('0')
  if (command === 'pwd') return scope.cwd
  if (MKTEMP.test(command)) return temporaryFile(scope, pos)
  if (command === 'git rev-parse --show-toplevel') return repositoryTop(scope.cwd, project)
  const own = /^(?:cd "?\$\()?dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?(?:\)([/.]*)"? && pwd)?$/.exec(
    command,
  )
  return own && script ? resolve(script, `..${own[1] ?? ''}`) : undefined
}

function expandPart(part: WordPart, scope: Scope, project: Project): string | undefined {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return part.value
    case 'DoubleQuoted':
      return part.parts.map((child) => expandPart(child, scope, project) ?? UNKNOWN + child.text).join('')
    case 'SimpleExpansion':
      return variable(part.text.slice(1), scope, project)
    case 'CommandExpansion':
      return substitution(part, scope, project)
    case 'ParameterExpansion':
      if (part.text === '${PIPESTATUS[0]}') return statusMark('first')
      return part.operation || part.index || part.prefix ? undefined : variable(part.parameter, scope, project)
    default:
      return undefined
  }
}

export function expandText(word: Word, scope: Scope, project: Project): string {
  const text = word.parts?.map((part) => expandPart(part, scope, project) ?? UNKNOWN + part.text).join('') ?? word.value
  return /^~(?:\/|$)/.test(word.text) ? (project.home ?? `${UNKNOWN}~`) + text.slice(1) : text
}

/** The arguments that a word becomes. Globs stay patterns. */
export function expandWord(word: Word, scope: Scope, project: Project): string[] {
  if (/^"\$(?:@|\{@\})"$/.test(word.text) && scope.args) return scope.args
  const text = expandText(word, scope, project)
  // Without globstar, the shell reads `**` as `*`.
  if (word.parts?.some(({ type }) => type === 'Glob')) return [text.replace(/\*{2,}/g, '*')]
  const splits = word.parts?.some(({ type }) => type === 'SimpleExpansion' || type === 'ParameterExpansion')
  return splits && isKnown(text) ? text.split(/\s+/).filter(Boolean) : [text]
}

/** A word that holds `=`, cut at the first. */
export const nameAndValue = (word: string): [string, string] => word.split(/=(.*)/s, 2) as [string, string]

export const quote = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
