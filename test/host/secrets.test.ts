import { expect, test } from 'vitest'
import { configure, openStore, ROUTES, terminal } from '../persistence/homes.mjs'
import { secretsIn } from '../persistence/stored-text.mjs'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { commitProject, git, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { npmTest } from '../support/steps.mjs'

/** Each place gets its own made-up key, so that a leak names its way in. */
function planter() {
  const planted = {}
  const key = (place) => `ghp_${(planted[place] = `${place}Zq7`.padEnd(20, 'x'))}`
  return { planted, key }
}

const testOf = (name, assertion = 'assert.ok(1)') =>
  `import assert from 'node:assert'\nimport test from 'node:test'\ntest('${name}', () => ${assertion})\n`

function project(key) {
  const root = commitProject(scratch(), {
    ...shapes(),
    'package.json': JSON.stringify({ type: 'module', scripts: { test: `KEY=${key('script')} node --test` } }),
    '.dsh/outcome.yml': JSON.stringify({ ignore: [key('ignore')] }),
    'test/removed.test.js': testOf(key('removed')),
    [`${key('tracked')}.txt`]: '',
    'settings.ini': `url = ${key('excerpt')}\n`,
  })
  git(root, 'checkout', '-qb', key('branch'))
  git(root, 'remote', 'add', 'origin', `https://me:${key('remote')}@example.test/team/shapes.git`)
  return writeFiles(root, { [`${key('untracked')}.txt`]: '' })
}

const agentSteps = (key) => [
  bash(
    `rm test/removed.test.js; cat > test/red.test.js <<'END'\n${testOf(key('failing'), `assert.equal('${key('cause')}', 1)`)}END`,
  ),
  bash(`X=${key('line')} npm test`),
  bash(`node --test --test-name-pattern ${key('filter')}; touch ${key('written')}.js`),
  npmTest,
  { tool: 'finding_record', args: { statement: `It uses ${key('model')}`, claim_kind: 'observation' } },
]

async function typeEverywhere(json, key) {
  const typed = async (...argv) => {
    const answer = await json(...argv)
    expect(answer.error, argv.join(' ')).toBeUndefined()
    return answer
  }
  await typed('waive', 'test-integrity', '--reason', key('waiver'))
  await typed('check', '--description', key('description'), `echo ${key('command')}`)
  await typed('check', '--manual', key('manual'))
  await typed('check', '--verifier', 'other', '--params', JSON.stringify({ [key('name')]: [key('value')] }))
  await typed('check', '--allow', 'lib')
  expect((await json('check', '--absent', key('path'))).error.code).toBe('invalid-input')
  await typed('verify', '--run')
  await typed('new', key('goal'))

  const options = ['details', 'tag', 'note'].flatMap((name) => [`--${name}`, key(name)])
  const evidence = ['--file', 'settings.ini:1', '--url', `https://example.test/${key('url')}`]
  const scope = ['--match', `branch=${key('branch')}`, '--context', `host=${key('context')}`]
  const { id } = await typed(
    'findings',
    'add',
    key('statement'),
    '--kind',
    'decision',
    ...options,
    ...evidence,
    ...scope,
  )
  await typed('findings', 'cite', id, '--said', key('said'), '--reason', key('cited'))
  await typed('findings', 'link', id, `settings.ini#${key('anchor')}`)
  await typed('findings', 'supersede', id, `Now ${key('successor')}`, '--reason', key('why'))
}

/** What another plugin or a later feature may put in a row. */
const putFields = (store, key) =>
  store.write(({ sidecar: { tables } }) => {
    for (const table of ['contracts', 'evidence', 'verification_runs']) {
      const [[id, row]] = tables.select(table, { limit: 1 })
      tables.put(table, id, { ...row, later: [{ params: { [key('field')]: [{ id: key('nested') }] } }] })
    }
  })

test.each(ROUTES)('no secret that enters is in any stored byte of the %s route', async (route) => {
  const { planted, key } = planter()
  const [home, root] = [createHome(scratch()), project(key)]
  configure(home.path, `storage.backend: ${route}\n`)
  const { stderr } = await home.headless(root, `Use ${key('prompt')}`, agentSteps(key))
  expect(stderr).not.toContain('dsh-outcome-ledger')
  const { json } = terminal(undefined, home.path, root)
  expect(await json('status')).toMatchObject({ status: 'failed' })
  await typeEverywhere(json, key)
  await putFields(openStore(home.path), key)

  expect(secretsIn(home.path, { ...planted, control: 'npm test' })).toEqual(['control'])
  expect((await json('doctor')).problems).toEqual([])
})
