// A check as the ledger itself runs it where the shell is PowerShell, which may be 5.1.
import { delimiter } from 'node:path'
import { type Command, parse, type PipelineNode, type Statement } from 'unbash'

/** Without this, every failing line exits with 1. */
const HAND_ON_STATUS = 'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }'

export const quotedForPowershell = (text: string): string => `'${text.replaceAll(/['\u2018-\u201B]/g, '$&$&')}'`

/** Any colon but that of a drive letter. */
const BETWEEN_FOLDERS = /(?<!(?:^|:)[a-z](?=:[\\/])):/gi
/** PowerShell would cut `-Dname.part=a` at its dot, and read a comma or a leading `@` as its own. */
const MISREAD = /^-[^-].*\.|^@|,/
const BASH_ACTIVATION = /([\\/](?:bin|scripts)[\\/])activate$/i

/** Undefined unless it holds only text and plain variables. */
function settingIn(part: Command['prefix'][number]): string | undefined {
  if (part.type !== 'Assignment' || part.value.type !== 'Word') return undefined
  const { text, value, parts = [] } = part.value
  const quotesDollar = parts.some((each) => each.type === 'SingleQuoted' && each.text.includes('$'))
  if (quotesDollar || /`|\\\$|\$(?!\w)/.test(text)) return undefined
  const folders = part.name.endsWith('PATH') ? value.replace(BETWEEN_FOLDERS, delimiter) : value
  // Text and the names of variables take turns.
  const pieces = folders
    .split(/\$(\w+)/)
    .map((piece, at) => (at % 2 === 1 ? `$env:${piece}` : quotedForPowershell(piece)))
  return `$env:${part.name} = ${pieces.join(' + ')}`
}

function commandIn(source: string, { prefix, name, args, end }: Command): string | undefined {
  const settings = prefix.map(settingIn)
  if (!name || settings.includes(undefined)) return undefined
  const [script] = args
  if (/^(?:\.|source)$/.test(name.text) && script?.type === 'Word' && BASH_ACTIVATION.test(script.value))
    return `. ${quotedForPowershell(script.value.replace(BASH_ACTIVATION, '$1Activate.ps1'))}`

  // From the end, so that the earlier words keep their places.
  let words = source.slice(0, end)
  for (const arg of args.toReversed())
    if (arg.type === 'Word' && MISREAD.test(arg.text) && !/["'$\\]/.test(arg.text))
      words = words.slice(0, arg.pos) + quotedForPowershell(arg.text) + words.slice(arg.end)
  // A name in quotes would be a string.
  return [...settings, (/^['"]/.test(name.text) ? '& ' : '') + words.slice(name.pos)].join('; ')
}

function statementIn(source: string, { command, pos, end }: Statement): string {
  const partIn = (part: PipelineNode): string =>
    (part.type === 'Command' ? commandIn(source, part) : undefined) ?? source.slice(part.pos, part.end)
  if (command.type !== 'AndOr') return command.type === 'Command' ? partIn(command) : source.slice(pos, end)
  // An `if` leaves `$?` as it was, so this runs just as the chain would.
  return command.commands
    .map((part, at) =>
      at === 0 ? partIn(part) : `if (${command.operators[at - 1] === '&&' ? '$?' : '-not $?'}) { ${partIn(part)} }`,
    )
    .join('; ')
}

/** Rewrites `&&`, `||`, `NAME=value` and a venv's `activate`, which checks hold whatever the shell. All else stays as it is written. */
export function checkInPowershell(command: string): string {
  const { commands, errors } = parse(command)
  const isOnlyPowershell = errors?.length || /\$(?:env:|\?|LASTEXITCODE)|[{}`]/i.test(command)
  const line = isOnlyPowershell ? command : commands.map((each) => statementIn(command, each)).join('; ')
  return `${line}\n${HAND_ON_STATUS}`
}
