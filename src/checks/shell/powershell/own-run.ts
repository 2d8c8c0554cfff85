// A check as the ledger itself runs it where the shell is PowerShell, which may be 5.1.
import { type Command, parse, type PipelineNode, type Statement } from 'unbash'

/** Without this, every failing line exits with 1. */
const HAND_ON_STATUS = 'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }'

export const quotedForPowershell = (text: string): string => `'${text.replaceAll(/['\u2018-\u201B]/g, '$&$&')}'`

function commandIn(source: string, { prefix, name, end }: Command): string | undefined {
  const settings = prefix.map((part) => {
    const isPlain = part.type === 'Assignment' && part.value.type === 'Word' && !/[$`]/.test(part.value.text)
    return isPlain ? `$env:${part.name} = ${quotedForPowershell((part.value as { value: string }).value)}` : undefined
  })
  if (!name || settings.includes(undefined)) return undefined
  // A name in quotes would be a string.
  return [...settings, (/^['"]/.test(name.text) ? '& ' : '') + source.slice(name.pos, end)].join('; ')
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

/** Rewrites `&&`, `||` and `NAME=value`, which checks hold whatever the shell. All else stays as it is written. */
export function checkInPowershell(command: string): string {
  const { commands, errors } = parse(command)
  const isOnlyPowershell = errors?.length || /\$(?:env:|\?|LASTEXITCODE)|[{}`]/i.test(command)
  const line = isOnlyPowershell ? command : commands.map((each) => statementIn(command, each)).join('; ')
  return `${line}\n${HAND_ON_STATUS}`
}
