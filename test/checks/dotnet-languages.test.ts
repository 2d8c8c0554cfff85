import { expect, it } from 'vitest'
import { assess } from './project.ts'

const options = { check: 'dotnet test', tree: { 'Shop.Tests/CartTest.cs': '' }, dialect: 'powershell' }
const judged = (line, stdout, more = {}) => assess(line, { stdout, ...more }, options)
const GREEN = 'Пройден!   : не пройдено     0, пройдено     1, пропущено     0, всего     1, длительность 3 ms.\n'

it('reads the summary of dotnet test in other languages, on a line and in a block', () => {
  expect(judged('dotnet test; "done"', GREEN)).toMatchObject({ outcome: 'pass', passed: 1 })
  const filtered = "dotnet test -v normal 2>&1 | Select-String 'Всего тестов|Пройдено'"
  expect(judged(filtered, '\r\nВсего тестов: 168\r\n     Пройдено: 168\r\n')).toMatchObject({
    outcome: 'pass',
    passed: 168,
  })
  const french = 'Nombre total de tests\u00A0: 3\n     Réussi(s)\u00A0: 2\n     Non réussi(s)\u00A0: 1\n'
  expect(judged('dotnet test; "done"', french)).toMatchObject({ outcome: 'fail', passed: 2, failed: 1 })
})

it('names the failing tests', () => {
  const failed = '  失败 Shop.CartTests.Adds [3 ms]\n  错误消息:\n   Values differ\n\n'
  const summary =
    '失败!  - 失败:     1，通过:     2，已跳过:     1，总计:     4，持续时间: 97 ms - Shop.dll (net10.0)\n'
  expect(judged('dotnet test', failed + summary, { exitCode: 1 })).toMatchObject({
    skipped: 1,
    failures: ['Shop.CartTests.Adds'],
  })
})

it('does not pass the green summary that a crash leaves', () => {
  expect(judged('dotnet test; "done"', GREEN, { stderr: 'Тестовый запуск прерван.\n' }).outcome).toBe('fail')
})

it('leaves what a test prints in an English run', () => {
  const stdout = '  Fehler beim Lesen\nPassed!  - Failed:     0, Passed:     1, Skipped:     0, Total:     1\n'
  expect(judged('dotnet test; "done"', stdout).outcome).toBe('pass')
})
