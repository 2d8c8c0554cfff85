import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { scratch } from './scratch.ts'

const bounds = { cwd: tmpdir(), timeoutMs: 20_000, maxOutputBytes: 1000 }
const node = (script) => [process.execPath, '-e', script]

test('exec passes input and environment, and gives bytes and the status', async () => {
  const script =
    'process.stdin.pipe(process.stdout); console.error(process.env.ADDED, process.env.PATH); process.exitCode = 4'
  const result = await childPrograms.exec(node(script), {
    ...bounds,
    stdin: 'é',
    env: { ADDED: 'yes', PATH: undefined },
  })
  expect(result).toEqual({
    exitCode: 4,
    stdout: Buffer.from('é'),
    stderr: 'yes undefined\n',
    timedOut: false,
    aborted: false,
    truncated: false,
  })
})

test('a missing program rejects, and unread input does not', async () => {
  await expect(childPrograms.exec(['no-such-program'], bounds)).rejects.toThrow('ENOENT')
  expect((await childPrograms.exec(['true'], { ...bounds, stdin: 'x'.repeat(1e6) })).exitCode).toBe(0)
})

test('past the limit exec keeps the head and shell the tail', async () => {
  const head = await childPrograms.exec(['seq', '100000'], { ...bounds, maxOutputBytes: 4 })
  expect([head.stdout.toString(), head.truncated]).toEqual(['1\n2\n', true])
  const tail = await childPrograms.shell('seq 100000; echo $NO_COLOR', { ...bounds, maxOutputBytes: 9 })
  expect(tail).toMatchObject({ stdout: '100000\n1\n', truncated: true, exitCode: 0 })
})

test('a time-out ends grandchildren too, even if they ignore the request', async () => {
  const folder = scratch()
  const result = await childPrograms.shell('trap "" TERM; (sleep 2; touch late) & wait', {
    ...bounds,
    cwd: folder.root,
    timeoutMs: 200,
  })
  expect(result).toMatchObject({ timedOut: true, aborted: false, exitCode: null })
  await setTimeout(2000)
  expect(existsSync(folder.path('late'))).toBe(false)
})

test('an abort stops the program, or keeps it from starting', async () => {
  const controller = new AbortController()
  const options = { ...bounds, signal: controller.signal }
  const running = childPrograms.shell('sleep 100', options)
  controller.abort()
  expect(await running).toMatchObject({ aborted: true, timedOut: false })
  expect(await childPrograms.shell('echo up', options)).toMatchObject({ aborted: true, stdout: '' })
})

test('a grandchild that holds the pipe open does not hold up the result', async () => {
  expect(await childPrograms.shell('sleep 100 & echo done; exit 3', bounds)).toMatchObject({
    exitCode: 3,
    stdout: 'done\n',
    timedOut: false,
  })
})
