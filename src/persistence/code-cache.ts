// Loads a bundle with what V8 compiled of it in earlier processes, which is a third of the CPU that a session costs.
// Node's own compile cache will not do: it is for the whole process, lacks every function that is compiled at its
// first call, and lies in the temp folder, where a sandboxed agent may write. This one is as safe as the bundle beside it.
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { Script } from 'node:vm'
import { crc32 } from 'node:zlib'

/** A cache file is a checksum, the CPU time of the process that wrote it, and V8's bytes. */
const WORK_AT = 4
const CODE_AT = 8
const RENEW_AFTER_MS = 86_400_000
/** A process that did this much more work than the cache's writer has probably compiled more. */
const MORE_WORK = 1.5

interface Cache {
  code: Buffer
  workMs: number
  writtenAt: number
}

/** V8 checks only the length of the source, and damaged bytes would crash it. */
const checksumOf = (code: Buffer, sourceSum: number): number => crc32(code, sourceSum)

function readCache(file: string, sourceSum: number): Cache | undefined {
  try {
    const bytes = readFileSync(file)
    const code = bytes.subarray(CODE_AT)
    if (bytes.readUInt32LE(0) !== checksumOf(code, sourceSum)) return undefined
    return { code, workMs: bytes.readFloatLE(WORK_AT), writtenAt: statSync(file).mtimeMs }
  } catch {
    return undefined
  }
}

function renewCache(file: string, sourceSum: number, script: Script, used: Omit<Cache, 'code'> | undefined): void {
  const workMs = process.cpuUsage().user / 1000
  if (used && workMs < used.workMs * MORE_WORK && Date.now() - used.writtenAt < RENEW_AFTER_MS) return
  try {
    // First, so that a read-only installation pays nothing.
    writeFileSync(file, '', { flag: 'a' })
    const code = script.createCachedData()
    const header = Buffer.alloc(CODE_AT)
    header.writeUInt32LE(checksumOf(code, sourceSum))
    header.writeFloatLE(workMs, WORK_AT)
    writeFileSync(file, Buffer.concat([header, code]))
  } catch {
    // The next process compiles the bundle again.
  }
}

type Load = (name: string) => unknown
/** As scripts/chunked-script.mjs writes it. Each chunk is a function that returns its exports. */
type Bundle = (load: Load, url: string) => Record<string, () => unknown>

/** Runs the entry's chunk. Any other chunk, or a module of Node's, is loaded when it is first asked for. */
function link(bundle: Bundle, url: URL): unknown {
  const require = createRequire(url)
  const loaded = new Map<string, unknown>()
  const load: Load = (name) => {
    if (!loaded.has(name)) loaded.set(name, chunks[name] ? chunks[name]() : require(name))
    return loaded.get(name)
  }
  const chunks = bundle(load, url.href)
  return load('./entry.js')
}

export function loadBundle<Exports>(url: URL): Exports {
  const filename = fileURLToPath(url)
  const cacheFile = `${filename}.${process.version}-${process.arch}.cache`
  const source = readFileSync(filename)
  const sourceSum = crc32(source)
  const cache = readCache(cacheFile, sourceSum)
  // The build leaves only ASCII. Read as Latin-1, it stays outside of V8's heap.
  const script = new Script(source.toString('latin1'), { filename, cachedData: cache?.code })
  const used = cache && !script.cachedDataRejected ? { workMs: cache.workMs, writtenAt: cache.writtenAt } : undefined
  process.once('exit', renewCache.bind(undefined, cacheFile, sourceSum, script, used))
  return link(script.runInThisContext() as Bundle, url) as Exports
}
