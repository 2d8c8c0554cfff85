// A DSH home with the packed plugin, and the three ways into it: headless, web and the binary.
import { spawn } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { startWeb } from './drive.mjs'
import { DSH, OFFLINE } from './install.mjs'
import { startModel } from './model.mjs'

export function runProgram(command, args, { onStart, ...options } = {}) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  onStart?.(child)
  return new Promise((resolve, reject) =>
    child.on('error', reject).on('close', (exitCode) => resolve({ ...output, exitCode })),
  )
}

/** Shares the installed packages with the template, and copies the rest. */
function copyProfiles(template, path) {
  for (const profile of ['headless', 'web']) {
    const source = join(template, 'profiles', profile)
    const target = join(path, 'profiles', profile)
    if (!existsSync(source)) continue
    mkdirSync(target, { recursive: true })
    for (const name of readdirSync(source)) {
      if (name === 'node_modules') symlinkSync(join(source, name), join(target, name), 'junction')
      else cpSync(join(source, name), join(target, name), { recursive: true })
    }
  }
}

export function createHome(path, template = process.env.PACKED_HOME) {
  copyProfiles(template, path)
  const binary = join(template, 'profiles', 'headless', 'node_modules', 'dsh-outcome-ledger', 'lib', 'cli.js')
  const environment = (...more) =>
    Object.assign(
      {},
      process.env,
      { DSH_SHELL: undefined, OUTCOME_GATE: undefined },
      OFFLINE,
      { DSH_HOME: path },
      ...more,
    )
  const outcome = (cwd, args, env) => runProgram(process.execPath, [binary, ...args], { cwd, env: environment(env) })

  return {
    path,
    binary,
    environment,
    outcome,
    json: async (cwd, ...args) => JSON.parse((await outcome(cwd, [...args, '--json'])).stdout),

    /** One headless session with a scripted model. */
    async headless(cwd, prompt, steps = [], { env, args = [], onStart } = {}) {
      const model = await startModel(steps)
      try {
        const result = await runProgram(DSH, ['--profile', 'headless', ...args, prompt], {
          cwd,
          env: environment(model.env, env),
          onStart,
        })
        return { ...result, requests: model.requests }
      } finally {
        await model.close()
      }
    },

    /** A web host. `turn` sends a prompt that the model answers with `steps`; the caller must `stop` it. */
    async web({ env } = {}) {
      const script = []
      const model = await startModel(script)
      const web = await startWeb({ home: path, bin: DSH, env: environment(model.env, env), timeoutMs: 120_000 }).catch(
        async (error) => {
          await model.close()
          throw error
        },
      )
      const setScript = (steps) => {
        script.length = model.requests.length
        script.push(...steps)
      }
      return {
        ...web,
        requests: model.requests,
        setScript,
        turn(sessionId, prompt, steps = [], options = undefined) {
          setScript(steps)
          return web.prompt(sessionId, prompt, options)
        },
        json: async (sessionId, line) => JSON.parse(await web.command(sessionId, `${line} --json`)),
        async stop() {
          await web.stop()
          await model.close()
        },
      }
    },
  }
}
