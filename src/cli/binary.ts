import { realpathSync } from 'node:fs'
import { constants } from 'node:os'
import { resolve } from 'node:path'
import { dispatch } from '../commands/dispatch.ts'
import { openTerminal } from '../commands/terminal.ts'
import { tokensOfArgv } from '../commands/tokens.ts'
import type { Call } from '../commands/verb.ts'
import { LedgerError } from '../domain/errors.ts'
import { VERSION } from '../domain/version.ts'
import { dshHome } from '../persistence/files.ts'
import { storageNotices } from '../service/care/storage-notices.ts'
import { openLedger } from '../service/ledger.ts'
import { childPrograms } from '../workspace/child-programs.ts'

const INTERRUPT_GRACE_MS = 1_000

/** Stops a running check, whose process group would otherwise outlive us. */
function abortOnInterrupt(): AbortSignal {
  const controller = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.once(name, () => {
      controller.abort()
      setTimeout(() => process.exit(128 + constants.signals[name]), INTERRUPT_GRACE_MS).unref()
    })
  }
  return controller.signal
}

export async function runBinary(argv: readonly string[]): Promise<number> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => {})
  if (argv[0] === '--version') {
    process.stdout.write(`${VERSION}\n`)
    return 0
  }

  const ledger = await openLedger({ home: dshHome(), gate: process.env.OUTCOME_GATE })
  for (const problem of ledger.configProblems) process.stderr.write(`invalid-input: ${problem}\n`)
  const { clearProgress, ...terminal } = openTerminal()
  const call: Call = {
    ledger,
    place: { cwd: realpathSync.native('.'), programs: childPrograms },
    surface: 'binary',
    signal: abortOnInterrupt(),
    ...terminal,
    resolvePath: async (path) => resolve(path),
    requirePerson(action) {
      if (process.env.DSH_SHELL)
        throw new LedgerError(
          'permission-denied',
          `only a person may use ${action}, and this is an agent's shell (DSH_SHELL is set).`,
        )
    },
  }

  const verbAt = argv[0] === '--json' ? 1 : 0
  const answer =
    argv[verbAt] === 'findings'
      ? await dispatch(
          (await import('../commands/findings/index.ts')).findingVerbs,
          tokensOfArgv(argv.toSpliced(verbAt, 1)),
          call,
        )
      : await dispatch(
          (await import('../commands/outcome/index.ts')).outcomeVerbs,
          tokensOfArgv(argv.length > 0 ? argv : ['help']),
          call,
        )
  const notices = answer.isError || argv[verbAt] === 'doctor' ? [] : await storageNotices(ledger).catch(() => [])
  ledger.store.close()
  clearProgress()
  for (const notice of notices) process.stderr.write(`${notice}\n`)
  const stream = answer.isError && !answer.isJson ? process.stderr : process.stdout
  stream.write(`${answer.output}\n`)
  return answer.exitCode
}
