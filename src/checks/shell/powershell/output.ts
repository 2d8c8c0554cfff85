// What PowerShell and Windows add to a run's output. 5.1 translates and wraps its messages, but not their identifiers.
import { reason, type Reason } from '../../../domain/reasons/reason.ts'
import type { RunOutput } from '../../types.ts'
import type { ErrorRecords } from './role.ts'

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'))

const SHELL_ERROR = anyOf(
  /^\s*\+ FullyQualifiedErrorId : (?!NativeCommandError)|^Line \|$/,
  /^(?:Add|Copy|ForEach|Get|Invoke|Move|New|Out|Pop|Push|Remove|Rename|Resolve|Select|Set|Start|Stop|Tee|Test|Where|Write)-[A-Z]\w+:(?: |$)/,
  /^(?:(?:Open|Close|Read|Write|Parser|Security|Metadata)Error|Invalid(?:Operation|Argument|Data|Type|Result)):(?: |$)/,
  /^(?:ObjectNotFound|NotSpecified|OperationStopped|PermissionDenied|Resource(?:Unavailable|Exists)):(?: |$)/,
  /^(?:Method\w*|Runtime|Property\w+|SetValue\w*|ParentContainsErrorRecord|NativeCommandExit)Exception:(?: |$)/,
)
const STDERR_RECORD = /^\s*\+ FullyQualifiedErrorId : NativeCommandError/
const FOLDER_ERROR = /^(?:(?:Set|Push)-Location|cd|chdir|sl|pushd) ?:(?: |$)|\.(?:Set|Push)LocationCommand$/i

const NOT_FOUND = anyOf(
  /The term '([^']+)' is not recognized|^'(\S+)' (?:is not recognized as an internal|不是内部或外部命令)/,
  /无法将“([^”]+)”项识别为|ObjectNotFound: \((\S+):String\) \[\], CommandNotFound/,
  // cmd prints in the system's code page, of which only the quoted name arrives as text.
  /^'(\S+)' \uFFFD{2}/,
)
const SCRIPTS_DISABLED = /PSSecurityException|running scripts is disabled|is not digitally signed|禁止运行脚本/
const NO_CHAINS =
  /InvalidEndOfLine|'(?:&&|\|\|)' is not a valid statement separator|“(?:&&|\|\|)”不是此版本中的有效语句分隔符/
const NOT_STARTED = /^ResourceUnavailable: Program |ApplicationFailedException|^windows-acl-run: /
const SPAWN_REFUSED = /\bspawn(?:Sync)?(?: \S.*)? EPERM\b/

/** Why a command never ran, if Windows or PowerShell says so. */
export function whyNotStarted(lines: readonly string[]): Reason | undefined {
  for (const line of lines) {
    const name = NOT_FOUND.exec(line)?.slice(1).find(Boolean)
    if (name) return reason('program-not-found', { name: name.slice(0, 60) })
    if (SCRIPTS_DISABLED.test(line)) return reason('windows-scripts-disabled')
    if (NO_CHAINS.test(line)) return reason('windows-no-chains')
    if (NOT_STARTED.test(line)) return reason('program-not-started', {})
  }
  return undefined
}

/** The Windows sandbox lets no program start another with piped output, as most test runners do. */
export const isSpawnRefusal = (text: string | undefined): boolean => SPAWN_REFUSED.test(text ?? '')

export const failedToChangeFolder = (lines: readonly string[]): boolean => lines.some((line) => FOLDER_ERROR.test(line))

export function errorRecordsIn(output: RunOutput, lines: readonly string[]): ErrorRecords {
  if (output.outputUnseen) return { fromShell: true, fromStderr: true }
  const shown = (output.stdout + output.stderr).split('\n')
  const withText = shown.filter((line) => line.trim() !== '').length
  return {
    lineCount: output.truncated ? undefined : { all: shown.length, withText },
    fromShell: lines.some((line) => SHELL_ERROR.test(line)) || whyNotStarted(lines) !== undefined,
    fromStderr: lines.some((line) => STDERR_RECORD.test(line)),
  }
}

/** The most lines that 5.1 puts between a line of stderr and the identifier of its record. */
const RECORD_LINES = 12

/**
 * 5.1 prints a program's first line of redirected stderr as `node.exe : text`, followed by the place in the
 * command line and the record's category. This leaves only the text, and one identifier before all else.
 */
export function withoutStderrRecords(lines: string[]): string[] {
  const identifier = lines.find((line) => STDERR_RECORD.test(line))
  if (identifier === undefined) return lines
  const kept: string[] = []
  for (const line of lines) {
    if (!STDERR_RECORD.test(line)) {
      kept.push(line === 'System.Management.Automation.RemoteException' ? '' : line)
      continue
    }
    const record = kept.splice(-RECORD_LINES)
    // The place is in the user's language. It stands above the quoted command and the line that marks it.
    const marked = record.findLastIndex((each) => /^\+ +~+$/.test(each))
    const place = marked < 2 ? record.findLastIndex((each) => /^\s*\+ CategoryInfo/.test(each)) : marked - 2
    const text = place < 0 ? record : record.slice(0, place)
    const start = text.findLastIndex((each) => /^\S+ :(?: |$)/.test(each))
    kept.push(...text.map((each, at) => (at === start ? each.replace(/^\S+ : ?/, '') : each)))
  }
  return [identifier, ...kept]
}
