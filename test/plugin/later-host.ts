// A stand-in for hosts that cannot be installed yet, in the shapes that their published logs and types have.
import { spawn, spawnSync } from 'node:child_process'
import { apply } from '../../src/plugin/index.ts'

function shellValue({ command, workdir }) {
  const { status, stdout, stderr } = spawnSync('bash', ['-c', command], { cwd: workdir, encoding: 'utf8' })
  return {
    exitCode: status,
    timedOut: false,
    aborted: false,
    stdout: { text: stdout, truncated: false },
    stderr: { text: stderr, truncated: false },
  }
}

function startProgram({ argv: [program, ...args], cwd, env, stdio }) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } })
  child.stdin.on('error', () => {}).end(stdio.stdin.data)
  return {
    stdout: child.stdout,
    collected: { stderr: { readFrom: () => ({ text: '' }) } },
    done: new Promise((resolve) => child.on('close', (exitCode) => resolve({ exitCode }))),
  }
}

function resultMessage(version, id, callId, text) {
  const [source, content] = [{ kind: 'tool', callId }, [{ type: 'text', text }]]
  return version >= 4
    ? { id, role: 'tool', source, toolCallId: callId, content, isError: false }
    : { id, role: 'user', source, content: [{ type: 'tool-result', toolCallId: callId, content, isError: false }] }
}

export async function laterHost(home, settings?) {
  const [listeners, disposers, stored] = [[], [], new Map()]
  const services = {
    dshHomePath: () => home,
    tools: { register() {} },
    subprocess: { spawn: startProgram },
    shell: { resolve: (request) => request, execute: async (spec) => ({ result: async () => shellValue(spec) }) },
    sessionPersistence: {
      list: async () => [...stored.values()].map(({ header }) => ({ header, revision: 1 })),
      open: async (id) => ({
        read: async (offset) => ({ events: stored.get(id).snapshotEvents().slice(offset) }),
        close() {},
      }),
    },
  }
  const named = (name) => listeners.filter((each) => each.name === name).map(({ listener }) => listener)
  const emit = (name, ...args) => Promise.all(named(name).map((listener) => listener(...args)))
  const ctx = {
    get: (name) => services[name],
    on: (name, listener) => listeners.push({ name, listener }),
    inject: (names, use) => names.every((name) => services[name]) && use(ctx),
    provide: (name, service) => {
      services[name] = service
    },
    effect: (start) => disposers.push(start()),
  }
  await apply(ctx, settings)

  function session(header, log = []) {
    const self = {
      header,
      get seq() {
        return log.length
      },
      snapshotEvents: () => [...log],
      deriveMessages: () => [],
    }
    const steered = []
    const agent = { session: self, steer: (message) => steered.push(message) }
    stored.set(header.id, self)
    const append = (type, data, more?) => {
      log.push({ type, seq: log.length, time: Date.now(), data, ...more })
      void emit('session/event', self, log.at(-1))
    }
    const onSurface = { surfaceOp: 'append' }
    return {
      self,
      log,
      steered,
      append,
      prompt() {
        append('turn/start', { turn: 1 })
        append(
          'user/message',
          { id: `m${log.length}`, role: 'user', content: [{ type: 'text', text: 'Go' }], source: { kind: 'user' } },
          onSurface,
        )
      },
      reply: () =>
        append(
          'assistant/message',
          {
            message: { id: `m${log.length}`, source: { provider: 'p', model: 'm' } },
            usage: { inputTokens: 4, cacheReadTokens: 6, outputTokens: 1 },
          },
          onSurface,
        ),
      async bash(command, { cwd = header.cwd, nested = false, args = {} } = {}) {
        const call = { callId: `c${log.length}`, name: 'bash', arguments: { command, description: 'run', ...args } }
        const seq = log.length
        append('tool/call', { ...call, arguments: JSON.stringify(call.arguments) })
        const run = async () => ({
          isError: false,
          value: { kind: 'foreground', ...shellValue({ command, workdir: cwd }) },
          meta: header.version >= 4 && !nested ? { cwd } : undefined,
        })
        const { value, meta } = await named('tools/execute').reduceRight(
          (next, around) => () => around({ ...call, agent }, next),
          run,
        )()
        if (nested)
          append(header.version >= 3 ? 'tool/ptc-dispatch' : 'tool/code-dispatch', {
            ...call,
            subCallId: call.callId,
            content: [],
          })
        else
          append(
            'tool/result',
            { message: resultMessage(header.version, `m${log.length}`, call.callId, value.stdout.text), meta },
            { ...onSurface, sourceEventSeqs: [seq] },
          )
      },
      async endTurn() {
        await emit('agent/pre-step', { agent, messages: [] }, async () => ({ kind: 'reject' }))
        await emit('agent/turn-stopping', { agent, turn: 1, signal: new AbortController().signal })
        append('turn/end', { turn: 1, reason: { kind: 'completed' } })
        await emit('session/flush', self)
      },
    }
  }

  async function outcomeOf(sessionId) {
    const {
      value: [contract],
    } = await services['outcomeLoop'].listContracts({ sessionId })
    return (await services['outcomeLoop'].getOutcome(contract.id)).value
  }
  return { services, session, outcomeOf, stop: () => Promise.all(disposers.map((dispose) => dispose())) }
}
