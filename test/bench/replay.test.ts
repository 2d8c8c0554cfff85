import { expect, test } from 'vitest'
import { scriptOf } from '../../bench/replay/session.mjs'

const call = (tool, args, result = 'Successfully done') => ({ type: 'tool_call', tool, arguments: args, result })
const shell = (command) => call('bash_execute', { command })
const script = (...trajectory) =>
  scriptOf({ instance_id: 'acme__shop-12', trajectory }, { checkout: '/tmp/mine', temp: '/tmp/scratch' })

test('paths lead to the checkout and the temp folder', () => {
  const { steps } = script(shell('cd /code/acme/shop && python /var/tmp/a.py x/tmp/b > /code/acme/shop-log'))
  expect(steps[0].args.command).toBe('cd /tmp/mine && python /tmp/scratch/a.py x/tmp/b > /tmp/scratch/acme/shop-log')
})

test('an edit follows a read, and one that failed is left out', () => {
  const edit = { filePath: '/code/acme/shop/a.py', old_string: 'a', new_string: 'b' }
  const { steps } = script(call('edit_file', edit), call('edit_file', edit, 'Error: old_string not found'))
  expect(steps.map(({ tool, args }) => `${tool} ${args.file_path}`)).toEqual([
    'read /tmp/mine/a.py',
    'edit /tmp/mine/a.py',
  ])
})

test.each([
  'if [ ! -d a ]; then git clone https://a.test/a; fi',
  'cd a && git -C b push origin fix',
  'python -m pip install -e . | tail',
  'echo a\n/usr/bin/apt-get update',
  '.venv/bin/pip install pytest',
  'pip3.9 install pytest',
  'sleep 1; kill -9 7918',
  'ps | xargs kill',
  'timeout 5 /usr/bin/curl a.test',
  'sudo rm a',
])('%j is skipped', (command) => {
  expect(script(shell(command))).toMatchObject({ steps: [], skipped: [{ command }] })
})

test.each([
  'git stash push a.py && pytest; git stash pop',
  'pip install pytest | tail -3 && pytest',
  'pytest -k "fetch or install"',
  'git commit -m "Fix clone of a query"',
])('%j is played', (command) => {
  expect(script(shell(command)).skipped).toEqual([])
})

test('another kind of file is refused', () => {
  expect(() => scriptOf({ steps: [] }, {})).toThrow('trajectory')
})
