// Every reader. To add one:
// 1. Write NAME.ts here. `reader.ts` documents its fields, and `mypy.ts` is a short example.
// 2. For a test runner, return `results` too, from a module in `results/`. Give each test's `file` as printed, or an
//    `origin` from which `place.ts` finds it.
// 3. List it below, and a test runner's language in `runs/language.ts`. If its operands are no paths or modules, add a
//    chooser in `runs/selection/`.
// 4. Add a small project to `test/checks/results/projects.mjs`, and run `node bench/results-capture.mjs TOOL`. The
//    tests then hold its ids and causes equal across reporters. `bench/checks-projects.mjs` has projects that mislead.
import { bun } from './bun.ts'
import { cargoCheck } from './cargo-check.ts'
import { cargoTest } from './cargo-test.ts'
import { clippy } from './clippy.ts'
import { ctest } from './ctest.ts'
import { django } from './django.ts'
import { dotnet } from './dotnet.ts'
import { eslint } from './eslint.ts'
import { gcc } from './gcc.ts'
import { goTest } from './go-test.ts'
import { gradle } from './gradle.ts'
import { jest } from './jest.ts'
import { maven } from './maven.ts'
import { minitest, minitestFile } from './minitest.ts'
import { mocha } from './mocha.ts'
import { mypy } from './mypy.ts'
import { nextest } from './nextest.ts'
import { nodeTest } from './node-test.ts'
import { phpunit } from './phpunit.ts'
import { pytest } from './pytest.ts'
import type { Reader } from './reader.ts'
import { rspec } from './rspec.ts'
import { ruff } from './ruff.ts'
import { nox, tox } from './sessions.ts'
import { sympy, sympyDoctest } from './sympy.ts'
import { tap } from './tap.ts'
import { tsc } from './tsc.ts'
import { unittest } from './unittest.ts'
import { vitest } from './vitest.ts'

export const READERS: readonly Reader[] = [
  vitest,
  jest,
  mocha,
  nodeTest,
  bun,
  pytest,
  unittest,
  django,
  sympy,
  sympyDoctest,
  tox,
  nox,
  goTest,
  cargoTest,
  nextest,
  ctest,
  rspec,
  minitest,
  minitestFile,
  phpunit,
  maven,
  gradle,
  dotnet,
  tap,
  tsc,
  eslint,
  ruff,
  mypy,
  cargoCheck,
  clippy,
  gcc,
]
