import { type Flow, listOf } from '../flow.ts'
import { assign, statusMark, UNKNOWN } from '../scope.ts'
import { isTruthValue, SUCCEEDED } from '../statuses.ts'
import { conditionOf, sourceOf } from './conditions.ts'
import { evaluation, onlyRunsCmdlets } from './nested.ts'
import { bookkeeping, hiddenCode, isSilenced, type Place, withSlashes } from './place.ts'
import { UNFOLLOWED } from './role.ts'
import { startedProcess } from './start-process.ts'
import { onlyStage, type Statement, type Value } from './syntax.ts'
import { BETWEEN_ITEMS, forgetExitCode, outputVariable, textOf, textsOf, untidied, variableKey } from './values.ts'

type Assignment = Extract<Statement, { type: 'assignment' }>

/** A copy of an exit code, or whether a condition on statuses holds. */
function keptStatus(value: Value, place: Place): { flow: Flow; text: string } | undefined {
  const source = sourceOf(value, place)
  const isCode = source !== undefined && !isTruthValue(source)
  const of = isCode ? source : conditionOf(value, place)
  if (of === undefined) return undefined
  const name = `${isCode ? 'code' : 'is'}${place.tally.steps}`
  return { flow: bookkeeping({ kind: 'keep', name, of, silent: place.catching }, place), text: statusMark(name) }
}

/** What runs to give a statement's value, and that value. */
function valueOf(statement: Statement, place: Place): { flow: Flow; text: string } {
  const stage = onlyStage([statement])
  const value: Value = stage?.type === 'value' ? stage.value : { type: 'group', body: [statement] }
  const kept = keptStatus(value, place)
  if (kept) return kept
  const started = stage?.type === 'command' ? startedProcess(stage, place) : undefined
  if (started) return started
  // `$?` changes with the very next statement.
  const text = textsOf(value, place).join(BETWEEN_ITEMS).replaceAll(statusMark(SUCCEEDED), UNKNOWN)
  if (untidied(value).type === 'group' && text.startsWith(UNKNOWN)) {
    const held = outputVariable(place)
    const out = { kind: 'file', path: held.path, append: false } as const
    return { flow: place.lower([statement], { ...place, out }), text: held.value }
  }
  const before = evaluation([value], place)
  const silent = isSilenced(place) || !before.every(onlyRunsCmdlets)
  return { flow: listOf([...before, bookkeeping({ kind: 'cmdlet', silent }, place)]), text }
}

/** The variables that an assignment changes. `[int]$a`, `$a, $b` and `$a.b` each name theirs. */
function variablesIn(target: Value): string[] {
  if (target.type === 'variable') return [target.name]
  if (target.type === 'member') return variablesIn(target.of)
  return target.type === 'operation' ? target.operands.flatMap(variablesIn) : []
}

/** A list of folders with colons between them. Only in PATH is a drive's colon told apart, so others lose the workspace's drive. */
function searchPath(key: string, text: string, { project }: Place): string {
  const drive = key === 'PATH' ? undefined : /^[a-z]:/i.exec(project.root)?.[0].toLowerCase()
  const folders = withSlashes(text).split(';')
  return folders.map((folder) => (drive && folder.toLowerCase().startsWith(drive) ? folder.slice(2) : folder)).join(':')
}

function setVariable(name: string, text: string, place: Place): void {
  const { scope } = place
  const key = variableKey(name)
  if (key.startsWith('$')) return assign(scope, key, text)
  if (text === '') return void scope.variables.delete(key)
  assign(scope, key, key.endsWith('PATH') ? searchPath(key, text, place) : text)
  scope.exported.add(key)
}

export function assignmentFlow({ target, operator, value }: Assignment, place: Place): Flow {
  const { flow, text } = valueOf(value, place)
  const names = variablesIn(target)
  const setsEncoding = target.type === 'member' && /encoding$/i.test(target.name)
  const keys = names.map(variableKey)
  if (!setsEncoding && (names.length === 0 || keys.some((key) => /^\$(?:function:|alias:|variable:|.:)/.test(key))))
    return listOf([flow, hiddenCode([names[0] ? `$${names[0]}` : '::'], place, false)])
  if (keys.includes('$lastexitcode')) {
    forgetExitCode(place)
    return listOf([flow, bookkeeping(UNFOLLOWED, place)])
  }
  const appends = operator === '+=' && /^env:/i.test(names[0] ?? '')
  const assigned = appends ? textOf(target, place) + text : text
  const isPlain = target.type === 'variable' && (operator === '=' || appends)
  for (const name of names) setVariable(name, isPlain ? assigned : UNKNOWN, place)
  return flow
}
