// Gives the pinned host the shapes of later hosts, which cannot be installed. Load it with `node --import`.
// It rewrites the host's modules as they load, so no file changes. HOST_SHAPES names the patches.
import { registerHooks } from 'node:module'

const PATCHES = {
  /** From 0.1.5: `rpc.handle` throws for a plugin, and exact routes below /api take its place. */
  route: {
    'dsh-client-connection': [
      [
        'this.register(owner, channel, handler, options)',
        `{ throw new Error('cannot get property "webServer" without inject') }`,
      ],
      [
        'get rpc() {',
        `routes = new Map();
        get fetch() { return { register: (route) => void this.routes.set(route.path, route) } }
        get rpc() {`,
      ],
      [
        'return { fetch: (request) => {',
        `return { fetch: (request) => {
          const route = this.routes.get(new URL(request.url).pathname)
          if (route?.methods.includes(request.method)) return route.fetch(request)`,
      ],
    ],
  },
  /** From 0.1.6: `sandbox.confine` is asynchronous. The host's own callers keep the old method under another name. */
  confine: {
    'dsh-sandbox-local': [
      [
        '\tconfine(argv, policy) {',
        'async confine(...args) { return this.confineNow(...args) }\n confineNow(argv, policy) {',
      ],
    ],
    'dsh-bash-sandbox': [['sandbox.confine(', 'sandbox.confineNow(']],
    'dsh-pwsh-sandbox': [['sandbox.confine(', 'sandbox.confineNow(']],
    'dsh-terminal-bash': [['sandbox.confine(', 'sandbox.confineNow(']],
  },
  /** From 0.1.7: jobs have events and `readAt`, are looked up by session id, and may add to their exit code. */
  jobs: {
    'dsh-jobs-local': [
      ['job.owner.id !== caller?.id', 'job.owner.id !== (caller?.id ?? caller)'],
      [
        '\tget(id, caller) {',
        `get events() {
          return { subscribe: (_filter, listener) => this.whenDone((job) => listener({ type: 'settled', job })) }
        }
        pump(job) { return (job.ring = (job.ring ?? '') + (job.readOutput?.() ?? '')) }
        readAt(id, from, sessionId) {
          this.get(id, sessionId)
          return { chunks: [{ at: 0, text: this.pump(this.expect(id)), channel: 'stdout' }], lossy: false }
        }
        get(id, caller) {
          if (typeof caller !== 'string') throw new Error('job ' + id + ' belongs to another session')
          return this.getAs(id, caller)
        }
        getAs(id, caller) {`,
      ],
      [
        'job.readOutput() : isTerminal',
        'this.pump(job).slice(job.cursor ?? 0, (job.cursor = job.ring.length)) : isTerminal',
      ],
      ['\tonJobDone(listener) {', 'whenDone(listener) {'],
      ['job.detail = outcome.detail;', `job.detail = outcome.detail + '; [sandbox: workspace-write]';`],
    ],
    'dsh-tool-jobs': [
      ['jobs.onJobDone(', 'jobs.whenDone('],
      ['jobs.get(', 'jobs.getAs('],
    ],
  },
  /** No host: seams that have gone, with nothing known in their place. */
  unknown: {
    'dsh-jobs-local': [['\tonJobDone(listener) {', 'whenDone(listener) {']],
    'dsh-tool-jobs': [['jobs.onJobDone(', 'jobs.whenDone(']],
    'dsh-agent-loop': [['"agent/turn-stopping"', '"agent/turn-closing"']],
  },
}

const chosen = (process.env.HOST_SHAPES ?? '').split(' ').map((name) => PATCHES[name])
// The programs that the host starts stay as they are.
delete process.env.NODE_OPTIONS

registerHooks({
  load(url, context, next) {
    const loaded = next(url, context)
    const name = /@deepseek-ai\/([\w-]+)\/lib\/index\.js$/.exec(url)?.[1]
    const edits = chosen.flatMap((patch) => patch[name] ?? [])
    if (edits.length === 0) return loaded
    let source = String(loaded.source)
    for (const [before, after] of edits) {
      if (!source.includes(before)) throw new Error(`${name} no longer holds: ${before}`)
      source = source.replaceAll(before, () => after)
    }
    return { ...loaded, source }
  },
})
