import { expect, test } from 'vitest'
import { looksLikeSourceOrTest } from '../../src/workspace/file-roles.ts'

test.each([
  'a.js',
  'src/reports/x.ts',
  'reports/views.py',
  'build/config.js',
  '../lib/X.java',
  'Makefile',
  'CMakeLists.txt',
  'package.json',
  'tsconfig.base.json',
  'pom.xml',
  'go.mod',
  '.env.test',
  '.mocharc.json',
  'requirements-dev.txt',
  'test/fixtures/input.txt',
  'test/__snapshots__/a.snap',
  'src/data.json',
  'bin/run',
  'src\\a.rs',
])('%s is source', (path) => expect(looksLikeSourceOrTest(path)).toBe(true))

test.each([
  'test.log',
  'out.txt',
  'results.json',
  'test/output.xml',
  'reports/index.html',
  'dist/lib/a.js',
  'test.db',
  'a.out',
  'main.o',
  'test_runner',
  'tmp/x.json',
  'shot.png',
])('%s is output', (path) => expect(looksLikeSourceOrTest(path)).toBe(false))
