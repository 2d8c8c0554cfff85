// The person's messages in a stored session. The host offers its logs only to its own process, and the binary needs
// them too. Nothing depends on this reading: a log that is gone or of another shape gives no messages.
import { existsSync, readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { setImmediate as yieldToHost } from 'node:timers/promises'
import { zstdDecompressSync } from 'node:zlib'
import type { PersonMessage } from '../domain/observation.ts'

const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/
const FRAMES_BETWEEN_RESTS = 200

interface LoggedMessage {
  type?: string
  seq: number
  time: number
  data?: { source?: { kind?: string }; content?: { type: string; text?: string }[] }
}

/** A log that was migrated stays beside its successor. */
function logFileOf(home: string, sessionId: string): string | undefined {
  const sessions = join(home, 'sessions')
  const folder = readdirSync(sessions)
    .map((project) => join(sessions, project, basename(sessionId)))
    .find((each) => existsSync(each))
  if (!folder) return undefined
  const formatOf = (name: string): number => Number(LOG_NAME.exec(name)?.[1] ?? 0)
  const [newest] = readdirSync(folder)
    .filter((name) => LOG_NAME.test(name))
    .sort((a, b) => formatOf(b) - formatOf(a))
  return newest && join(folder, newest)
}

/** The host appends one frame for each batch of whole lines, and Node decompresses one frame a call. */
async function* batchesOf(file: string): AsyncGenerator<string> {
  let rest = await readFile(file)
  if (!file.endsWith('.zstd')) return yield rest.toString()
  for (let frames = 1; rest.length > 0; frames++) {
    const frame = zstdDecompressSync(rest, { info: true }) as unknown as {
      buffer: Buffer
      engine: { bytesWritten: number }
    }
    yield frame.buffer.toString()
    rest = rest.subarray(frame.engine.bytesWritten || rest.length)
    if (frames % FRAMES_BETWEEN_RESTS === 0) await yieldToHost()
  }
}

function personMessage(line: string): PersonMessage[] {
  if (!line.includes('"user/message"')) return []
  const { type, seq, time, data } = JSON.parse(line) as LoggedMessage
  if (type !== 'user/message' || data?.source?.kind !== 'user') return []
  return [{ seq, time, text: (data.content ?? []).flatMap(({ text }) => text ?? []).join('\n') }]
}

/** Reads up to the first message that `isEnough`. */
export async function storedMessages(
  home: string,
  sessionId: string,
  isEnough: (message: PersonMessage) => boolean = () => false,
): Promise<PersonMessage[] | undefined> {
  const messages: PersonMessage[] = []
  try {
    const file = logFileOf(home, sessionId)
    for await (const batch of file ? batchesOf(file) : []) {
      const found = batch.split('\n').flatMap(personMessage)
      messages.push(...found)
      if (found.some(isEnough)) break
    }
  } catch {
    // The end of a log that is being written may be torn. What came before it stands.
  }
  return messages.length > 0 ? messages : undefined
}
