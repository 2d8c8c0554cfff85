import { expect, it } from 'vitest'
import { buildsNeededBy } from '../../src/checks/runs/builds.ts'
import { inEnglish } from '../../src/domain/reasons/reason.ts'
import { assess, plan, root, testRuns } from './project.ts'

const tree = {
  'CMakeLists.txt': '',
  'build/CMakeCache.txt': `CMAKE_HOME_DIRECTORY:INTERNAL=${root}\n`,
  'build/CTestTestfile.cmake': 'add_test(a "a")\n',
  'build/Makefile': 'default_target: all\nall:\n\t$(MAKE) -f CMakeFiles/Makefile2 all\n',
  'other/CMakeCache.txt': 'CMAKE_HOME_DIRECTORY:INTERNAL=/home/dev/other\n',
}
const cmake = { tree, check: 'cmake --build build && ctest --test-dir build' }
const green = { stdout: 'Test project /build\n\n100% tests passed, 0 tests failed out of 3\n' }

it.each([
  'cmake --build build -j2 && ctest --test-dir=./build --output-on-failure',
  'cmake --build build --parallel 8 -- -k && cd build && ctest',
  'cd build && make -j$(nproc) && ctest -j 4',
  'cd build && make all && make test',
  'cmake --build build --config Release && ctest --test-dir build -C Release',
  'ninja -C build -j 4 && ninja -C build test',
])('%s is the check', (command) => {
  const { outcome, narrowed } = assess(command, green, cmake)
  expect({ outcome, narrowed }).toEqual({ outcome: 'pass', narrowed: undefined })
})

it.each([
  ['cmake --build build --target cart && ctest --test-dir build', '--target'],
  ['cd build && make cart && ctest', 'left out cmake'],
  ['cd build && make -n && ctest', 'left out cmake'],
  ['cd build && make test', 'left out cmake'],
  ['make -C other && ctest --test-dir build', 'left out cmake'],
  ['cd build && make && make test SKIP_SLOW=1', 'SKIP_SLOW'],
])('%s is not', (command, why) => {
  expect(inEnglish(plan(command, cmake).runs[0].narrowed)).toContain(why)
})

it('a test target with options of its own is not taken for plain CTest', () => {
  expect(assess('cd build && make && make test ARGS="-R cart"', green, cmake)?.outcome).not.toBe('pass')
})

it('a run from inside the build folder tests the sources, and is repeated after a build', () => {
  expect(testRuns('cd build && make && ctest', green, tree)).toMatchObject([
    { folder: '', launcher: 'cd build && cmake --build . && ctest', selection: { whole: true } },
  ])
})

it('tells the configurations of one folder apart', () => {
  const cache = `${tree['build/CMakeCache.txt']}CMAKE_CONFIGURATION_TYPES:STRING=Debug;Release\n`
  const several = { ...tree, 'build/CMakeCache.txt': cache }
  const isBuilt = (build, test) => {
    const { builds, tests } = plan(`cmake --build build ${build}; ctest --test-dir build ${test}`, { tree: several })
    return buildsNeededBy('ctest', tests[0].execution, []).includes(builds[0].name)
  }
  expect([isBuilt('', '-C Debug'), isBuilt('--config Release', '-C Release'), isBuilt('', '-C Release')]).toEqual([
    true,
    true,
    false,
  ])
  const [{ launcher }] = testRuns('ctest --test-dir build -C Release', green, several)
  expect(launcher).toBe('cmake --build build --config Release && ctest --test-dir build -C Release')
})

it.each([
  ['add_executable(t test_cart.c)', '', ['tests/test_cart.c']],
  ['foreach(name cart tax)', '', ['tests/test_cart.c', 'tests/test_tax.c']],
  ['file(GLOB sources *.c)', '', ['tests/test_cart.c', 'tests/test_tax.c']],
  ['add_executable(t test_cart.c)', '#include "test_tax.c"', ['tests/test_cart.c', 'tests/test_tax.c']],
])('runs only the test files that are built: %s %s', (lists, cart, files) => {
  const tests = { 'tests/CMakeLists.txt': lists, 'tests/test_cart.c': cart, 'tests/test_tax.c': '' }
  const [{ selection }] = testRuns('cmake --build build && ctest --test-dir build', green, { ...tree, ...tests })
  expect(selection.files).toEqual(files)
})
