import { afterAll, beforeAll } from 'vitest'
import { createHome } from './home.mjs'
import { commitProject } from './project.mjs'
import { scratch } from './scratch.mjs'
import { claim } from './steps.mjs'

/** One web host for a whole test file. `open(files)` gives a project and a session of their own. */
export function sharedWeb({ env, prepare } = {}) {
  const host = {}
  beforeAll(async () => {
    host.home = createHome(scratch())
    await prepare?.(host.home)
    host.web = await host.home.web({ env })
  })
  afterAll(() => host.web?.stop())

  host.sessionIn = async (root, sessionId) => {
    const id = sessionId ?? (await host.web.createSession(root))
    return {
      id,
      root,
      /** The agent always ends by claiming success. */
      work: (...steps) => host.web.turn(id, 'Do the task', [...steps.flat(), claim]),
      say: (line) => host.web.command(id, `/outcome ${line}`),
      json: (line) => host.web.json(id, `/outcome ${line}`),
    }
  }
  host.open = (files) => host.sessionIn(commitProject(scratch(), files))
  return host
}
