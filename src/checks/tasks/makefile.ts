import { resolve } from 'node:path'
import { CHECK_LIMITS } from '../../domain/limits.ts'
import { type Project, readText } from '../shell/context.ts'

export interface Rule {
  file: string
  prerequisites: string[]
  recipe: string[]
  text: string
  simple: boolean
}
export interface Variable {
  file: string
  value: string
  text: string
  simple: boolean
  overridable: boolean
  exported: boolean
}
export interface Makefile {
  rules: Map<string, Rule>
  variables: Map<string, Variable>
  firstTarget?: string | undefined
}

const REFERENCE = /\$(?:\$|@|[({]([\w.-]+)[)}]|.)/g

/** Undefined where the text uses a function, or a variable whose value is not plain. */
export function expandMake(text: string, lookUp: (name: string) => string | undefined, depth = 0): string | undefined {
  let known = depth < CHECK_LIMITS.nesting
  let size = 0
  const expanded = text.replace(REFERENCE, (reference, name: string | undefined) => {
    if (reference === '$$' || !known) return '$'
    const raw = reference === '$@' ? lookUp('@') : name === undefined ? undefined : lookUp(name)
    const value = raw === undefined ? undefined : expandMake(raw, lookUp, depth + 1)
    size += (value?.length ?? 0) + 1
    known = value !== undefined && size < CHECK_LIMITS.commandChars
    return value ?? ''
  })
  return known ? expanded : undefined
}

/** The variables that a text uses, directly or through others. */
export function variablesUsedBy(text: string, { variables }: Makefile): string[] {
  const namesIn = (source: string): string[] =>
    [...source.matchAll(/\$[({]([\w.-]+)/g)].map((match) => match[1]!).filter((name) => variables.has(name))
  const used = new Set(namesIn(text))
  for (const name of used) for (const inner of namesIn(variables.get(name)!.text)) used.add(inner)
  return [...used]
}

export function readMakefile(
  project: Project,
  file: string,
  makefile: Makefile = { rules: new Map(), variables: new Map() },
  depth = 0,
): Makefile | undefined {
  const source = readText(project, file)
  if (source === undefined || depth > 3) return undefined
  const { rules, variables } = makefile
  const conditions: string[] = []
  let open: Rule[] = []
  const joined = source
    .replaceAll('\\\n', ' ')
    .replace(
      /^define +([\w.-]+).*\n([^]*?)^endef/gm,
      (_, name, body: string) => `${name} != ${body.replaceAll('\n', ';')}`,
    )
  for (const raw of joined.split('\n')) {
    const under = conditions.map((condition) => `${condition}\n`).join('')
    if (raw.startsWith('\t') && open.length > 0) {
      for (const rule of open) {
        if (!/^\s*(?:#|$)/.test(raw))
          Object.assign(rule, {
            recipe: [...rule.recipe, raw.trim()],
            text: `${rule.text}${under}${raw}\n`,
            simple: rule.simple && !under,
          })
      }
      continue
    }
    const line = raw.replace(/(?<!\\)#.*/, '').trim()
    const assignment = /^(export +)?(?:override +)?([\w.-]+) *([:?+!]{0,2})= *(.*)/.exec(line)
    const head = /^([^:=]+)::?([^;]*)(?:;(.*))?$/.exec(line)
    if (/^ifn?(?:eq|def)\b/.test(line)) conditions.push(line)
    else if (/^else\b/.test(line)) conditions.push(`${conditions.pop()} ${line}`)
    else if (line === 'endif') conditions.pop()
    else if (/^[-s]?include /.test(line))
      for (const name of line.split(/\s+/).slice(1))
        readMakefile(project, resolve(file, '..', name), makefile, depth + 1)
    else if (assignment) {
      const [, exported, name = '', operator, value = ''] = assignment
      const old = variables.get(name)
      variables.set(name, {
        file,
        text: `${old?.text ?? ''}${under}${line}\n`,
        overridable: old?.overridable ?? operator === '?',
        exported: Boolean(exported || old?.exported),
        value: old && operator === '+' ? `${old.value} ${value}` : old && operator === '?' ? old.value : value,
        simple: (old?.simple ?? true) && !under && operator !== '!',
      })
      open = []
    } else if (head) {
      const targets = (expandMake(head[1]!, (name) => variables.get(name)?.value) ?? head[1]!).trim().split(/\s+/)
      makefile.firstTarget ??= targets.find((target) => !/^\.|%/.test(target))
      open = targets.map((target) => {
        const rule = rules.get(target) ?? { file, prerequisites: [], recipe: [], text: '', simple: true }
        const setsVariable = head[2]!.includes('=')
        if (!setsVariable) rule.prerequisites.push(head[2]!)
        if (head[3]) rule.recipe.push(head[3].trim())
        rules.set(
          target,
          Object.assign(rule, {
            text: `${rule.text}${under}${line}\n`,
            simple: rule.simple && !under && !setsVariable,
          }),
        )
        return rule
      })
    }
  }
  return makefile
}
