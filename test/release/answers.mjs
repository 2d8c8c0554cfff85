import { join } from 'node:path'
import { writeFiles } from '../support/project.mjs'
import { ASKING_PLUGIN, services } from './questions.mjs'
import { readFixture, WRITTEN_IN } from './workspaces.mjs'

export const releasedAnswers = (route, name, folder = WRITTEN_IN) =>
  JSON.parse(readFixture(route, `${name}.json`).toString().replaceAll(WRITTEN_IN, folder))

/** Programs branch on these. */
const DECIDING =
  /^(?:status|code|kind|disposition|outcome|exitCode|route|applicability|\w+State|\w+Status|(?:labelS|s)trength)$/

function mapValues(value, change, field) {
  if (Array.isArray(value)) return value.map((item) => mapValues(item, change, field))
  if (typeof value !== 'object' || value === null) return change(value, field)
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapValues(item, change, key)]))
}

export const shapeOf = (answer) =>
  mapValues(answer, (value, field) =>
    DECIDING.test(field) || typeof value === 'boolean' || value === null ? value : typeof value,
  )

/** The wording of a verdict that is judged afresh may change. */
export const withoutWording = (answer) =>
  mapValues(answer, (value, field) => (/^(?:reasons?|message)$/.test(field) ? typeof value : value))

/** Where `now` lacks something of `released`. It may have more fields, more items in a list, and a value for a null. */
export function missingFrom(now, released, path = '') {
  if (released === null && now !== undefined) return []
  if (typeof released !== 'object' || released === null)
    return now === released ? [] : [`${path}: was ${JSON.stringify(released)}, is ${JSON.stringify(now)}`]
  if (typeof now !== 'object' || now === null || Array.isArray(now) !== Array.isArray(released))
    return [`${path}: is ${JSON.stringify(now)}`]
  const isElsewhere = (item) => Array.isArray(now) && now.some((other) => missingFrom(other, item).length === 0)
  return Object.entries(released).flatMap(([key, item]) =>
    isElsewhere(item) ? [] : missingFrom(now[key], item, `${path}.${key}`),
  )
}

/** Asks both services from another plugin of a web host. */
export async function askInHost(home, cwd) {
  writeFiles(home.path, {
    'asking.mjs': ASKING_PLUGIN,
    'profiles/web/cordis.patch.yml': JSON.stringify([
      { insert: [{ id: 'asking', name: join(home.path, 'asking.mjs') }] },
    ]),
  })
  const web = await home.web()
  try {
    const session = await web.createSession(cwd)
    const answers = []
    await services(async (...call) => {
      const answer = JSON.parse(await web.command(session, `/ask ${JSON.stringify(call)}`))
      answers.push({ question: call.slice(0, 2).join('.'), answer })
      return answer
    }, cwd)
    return answers
  } finally {
    await web.stop()
  }
}
