// Grammars run in a short-lived process of their own. WebAssembly never gives memory back, its optimising compiler
// takes hundreds of megabytes for a grammar, and a parser that hangs or crashes must not take the host with it.
import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { dirname } from 'node:path'
import { setImmediate as yieldToHost } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { sha256 } from '../../domain/ids.ts'
import { INTEGRITY_LIMITS } from '../../domain/limits.ts'
import type { FileTests } from '../../integrity/schema.ts'
import { grammarOf, plainText } from '../../integrity/syntax/grammars.ts'

export interface FileText {
  path: string
  text: string
}

const PROGRAM = fileURLToPath(
  new URL(`parser-process.${import.meta.url.endsWith('.ts') ? 'ts' : 'js'}`, import.meta.url),
)

/** A verdict is asked for again and again while the files stay the same. As JSON, oldest first. */
const remembered = new Map<string, string>()
const REMEMBERED_CHARACTERS = 2_000_000

function remember(key: string, described: FileTests): void {
  remembered.set(key, JSON.stringify(described))
  let characters = remembered.values().reduce((sum, json) => sum + json.length, 0)
  for (const [oldest, json] of remembered) {
    if (characters <= REMEMBERED_CHARACTERS) break
    remembered.delete(oldest)
    characters -= json.length
  }
}

function start(): ChildProcess {
  const child = fork(PROGRAM, {
    cwd: dirname(PROGRAM),
    execArgv: ['--liftoff-only'],
    env: { ...process.env, NODE_OPTIONS: '' },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  return child.on('error', () => {})
}

/** Undefined if the process ended, or took too long. */
async function ask(child: ChildProcess, file: FileText): Promise<FileTests | undefined> {
  const abandon = new AbortController()
  const giveUp = (): void => abandon.abort()
  const timer = setTimeout(giveUp, 2 * INTEGRITY_LIMITS.parseMs)
  child.once('exit', giveUp)
  try {
    child.send(file)
    const [described] = await once(child, 'message', { signal: abandon.signal })
    return described as FileTests
  } catch {
    return undefined
  } finally {
    clearTimeout(timer)
    child.off('exit', giveUp)
  }
}

/** One description for each file. One that could not be parsed has an error without a line. */
export async function describeFiles(files: readonly FileText[]): Promise<FileTests[]> {
  const descriptions: FileTests[] = []
  let child: ChildProcess | undefined
  for (const { path, text } of files) {
    await yieldToHost()
    if (!grammarOf(path)) {
      const { describeConfig } = await import('../../integrity/config/index.ts')
      descriptions.push(await describeConfig(path, plainText(text)))
      continue
    }
    const key = sha256(`${path}\0${text}`)
    const known = remembered.get(key)
    const described = known ? (JSON.parse(known) as FileTests) : await ask((child ??= start()), { path, text })
    if (!described) {
      child?.kill('SIGKILL')
      child = undefined
    } else if (!known) remember(key, described)
    descriptions.push(described ?? { tests: [], sections: [], errors: [{ hash: key.slice(0, 16) }] })
  }
  child?.kill()
  return descriptions
}
