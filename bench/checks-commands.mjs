// Analyses, and never runs, command lines that agents typed: node bench/checks-commands.mjs FILE.jsonl [--list]
// A row is {command, shell, runs}. The projects are not there, so a script or target counts as a check without being resolved.
import { readFileSync } from 'node:fs'
import { planLine } from '../src/checks/line.ts'
import { stepsOf } from '../src/checks/shell/flow.ts'
import { analysePowershell } from '../src/checks/shell/powershell/lower.ts'
import { isBuildTool } from '../src/checks/shell/programs.ts'
import { isKnown, newScope } from '../src/checks/shell/scope.ts'
import { analyseLine } from '../src/checks/shell/walk.ts'

const root = '/project'
const files = { read: () => undefined, testFiles: () => [] }

function classify({ command, shell }) {
  const dialect = shell === 'pwsh' ? 'powershell' : 'bash'
  planLine({
    command,
    dialect,
    root,
    workdir: root,
    files,
    checks: ['npm test', 'pytest', 'go test ./...'].map((id) => ({ id, command: id })),
  })
  const analyse = dialect === 'bash' ? analyseLine : analysePowershell
  const flow = analyse(command, { root, files, home: '/home/dev' }, newScope(root))?.flow
  if (!flow) return 'does not parse'
  const check = stepsOf(flow).findLast((step) => step.reader || step.task || isBuildTool(step))
  if (!check) return 'unknown program, judged by exit status'
  return check.doubt?.code ?? (check.argv.every(isKnown) ? 'understood' : 'computed arguments')
}

const rows = readFileSync(process.argv[2], 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
for (const [kind, ofKind] of Map.groupBy(rows, ({ runs }) => runs)) {
  console.log(`${kind}: ${ofKind.length}`)
  for (const [result, group] of Map.groupBy(ofKind, classify)) {
    console.log(`  ${result}: ${group.length}`)
    if (result !== 'understood' && process.argv.includes('--list'))
      for (const { command } of group) console.log(`    ${JSON.stringify(command.slice(0, 150))}`)
  }
}
