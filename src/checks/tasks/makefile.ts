import { resolve } from 'node:path'
import { CHECK_LIMITS } from '../../domain/limits.ts'
import { type Project, readText } from '../shell/context.ts'

interface Rule {
  file: string
  prerequisites: string[]
  recipe: string[]
  text: string
  simple: boolean
}
interface Variable {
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

const ASSIGNMENT = /^(export +)?(?:override +)?([\w.-]+) *([:?+!]{0,2})= *(.*)/
const RULE_HEAD = /^([^:=]+)::?([^;]*)(?:;(.*))?$/
const MOST_INCLUDES_DEEP = 3

/** Where a line stands: its file, and the `ifeq` lines around it. */
interface Position {
  file: string
  conditions: string
}

function addRecipeLine(rules: readonly Rule[], raw: string, { conditions }: Position): void {
  if (/^\s*(?:#|$)/.test(raw)) return
  for (const rule of rules) {
    rule.recipe.push(raw.trim())
    rule.text += `${conditions}${raw}\n`
    rule.simple &&= !conditions
  }
}

function valueAfter(old: Variable | undefined, operator: string | undefined, value: string): string {
  if (old && operator === '+') return `${old.value} ${value}`
  return old && operator === '?' ? old.value : value
}

function addAssignment({ variables }: Makefile, assignment: RegExpExecArray, { file, conditions }: Position): void {
  const [line, exported, name = '', operator, value = ''] = assignment
  const old = variables.get(name)
  variables.set(name, {
    file,
    text: `${old?.text ?? ''}${conditions}${line}\n`,
    overridable: old?.overridable ?? operator === '?',
    exported: Boolean(exported || old?.exported),
    value: valueAfter(old, operator, value),
    simple: (old?.simple ?? true) && !conditions && operator !== '!',
  })
}

/** Gives the rules that the recipe lines below belong to. */
function addRules(makefile: Makefile, head: RegExpExecArray, { file, conditions }: Position): Rule[] {
  const { rules, variables } = makefile
  const [line, names = '', prerequisites = '', recipe] = head
  const targets = (expandMake(names, (name) => variables.get(name)?.value) ?? names).trim().split(/\s+/)
  const setsVariable = prerequisites.includes('=')
  makefile.firstTarget ??= targets.find((target) => !/^\.|%/.test(target))
  return targets.map((target) => {
    const rule = rules.get(target) ?? { file, prerequisites: [], recipe: [], text: '', simple: true }
    if (!setsVariable) rule.prerequisites.push(prerequisites)
    if (recipe) rule.recipe.push(recipe.trim())
    rule.text += `${conditions}${line}\n`
    rule.simple &&= !conditions && !setsVariable
    rules.set(target, rule)
    return rule
  })
}

/** Tells whether the line opens, turns or closes a conditional. */
function followCondition(open: string[], line: string): boolean {
  if (/^ifn?(?:eq|def)\b/.test(line)) open.push(line)
  else if (/^else\b/.test(line)) open.push(`${open.pop()} ${line}`)
  else if (line === 'endif') open.pop()
  else return false
  return true
}

/** A `define` block becomes one assignment whose value is not plain. */
const logicalLines = (source: string): string[] =>
  source
    .replaceAll('\\\n', ' ')
    .replace(
      /^define +([\w.-]+).*\n([^]*?)^endef/gm,
      (_, name, body: string) => `${name} != ${body.replaceAll('\n', ';')}`,
    )
    .split('\n')

export function readMakefile(
  project: Project,
  file: string,
  makefile: Makefile = { rules: new Map(), variables: new Map() },
  depth = 0,
): Makefile | undefined {
  const source = readText(project, file)
  if (source === undefined || depth > MOST_INCLUDES_DEEP) return undefined
  const openConditions: string[] = []
  let openRules: Rule[] = []
  for (const raw of logicalLines(source)) {
    const position = { file, conditions: openConditions.map((condition) => `${condition}\n`).join('') }
    const line = raw.replace(/(?<!\\)#.*/, '').trim()
    const [assignment, head] = [ASSIGNMENT.exec(line), RULE_HEAD.exec(line)]
    if (raw.startsWith('\t') && openRules.length > 0) addRecipeLine(openRules, raw, position)
    else if (followCondition(openConditions, line)) continue
    else if (/^[-s]?include /.test(line)) {
      for (const name of line.split(/\s+/).slice(1))
        readMakefile(project, resolve(file, '..', name), makefile, depth + 1)
    } else if (assignment) {
      addAssignment(makefile, assignment, position)
      openRules = []
    } else if (head) openRules = addRules(makefile, head, position)
  }
  return makefile
}
