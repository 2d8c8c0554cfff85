// The arguments that ask a runner for certain files, tests or packages: the reverse of a chooser.
import { posix } from 'node:path'
import { folderOf, isUnder } from '../../../domain/paths.ts'
import type { TestResult } from '../../../domain/test-run.ts'
import { programOf } from '../../shell/flow.ts'
import { crateName } from './cargo.ts'
import { ownerFinder, type Request } from './choice.ts'
import { importRootsOf } from './python.ts'

interface Asker {
  files(files: readonly string[], request: Request): string[]
  packages(folders: readonly string[], request: Request): string[]
  /** Without it, tests are asked for by their files. */
  tests?(tests: readonly Named[], request: Request): string[]
}

/** A test, by its file and the names that lead to it there. They are empty for a file that did not load. */
interface Named {
  file: string
  id: string
  names: string[]
}

const distinct = <Item>(items: readonly Item[]): Item[] => [...new Set(items)]

/** A path from the runner's folder, which cannot be taken for an option. */
const local = (path: string, { folder }: Request): string =>
  (posix.relative(`/${folder}`, `/${path}`) || '.').replace(/^[-@]/, './$&')

const asPaths = (paths: readonly string[], request: Request): string[] => paths.map((path) => local(path, request))

const paths: Asker = { files: asPaths, packages: asPaths }

const substrings: Asker = {
  files: (files, request) => [
    // jest reads its operands as regular expressions.
    ...(request.reader.name === 'jest' && files.some((file) => /[^\w./-]/.test(file)) ? ['--runTestsByPath'] : []),
    ...asPaths(files, request),
  ],
  packages: (folders, request) => asPaths(folders, request).map((path) => `${path}/`),
}

const pytest: Asker = {
  ...paths,
  tests: (tests, request) => distinct(tests.map(({ file, names }) => [local(file, request), ...names].join('::'))),
}

function dotted(path: string, request: Request): string {
  const root = importRootsOf(request).find((folder) => isUnder(folder, path)) ?? ''
  const module = posix.relative(`/${root}`, `/${path}`).replace(/\.py$/, '')
  return /^\w[\w/]*$/.test(module) ? module.replaceAll('/', '.') : local(path, request)
}

const modules: Required<Asker> = {
  files: (files, request) => files.map((file) => dotted(file, request)),
  packages: (folders, request) => folders.map((folder) => dotted(folder, request)),
  tests: (tests, request) =>
    distinct(
      tests.map(({ file, names }) => {
        // A failure in `setUpClass` is reported under that name, which is no test's.
        const members = names.filter((name) => !/^(?:setUp|tearDown)(?:Class|Module)$/.test(name))
        return [dotted(file, request), ...(members.every((name) => /^\w+$/.test(name)) ? members : [])].join('.')
      }),
    ),
}

/** Django's `runtests.py` starts a process a core, and the host's sandbox refuses them the semaphores that they need. */
function inOneProcess({ step }: Request): string[] {
  const isChosen = step.argv.some((word) => word.startsWith('--parallel'))
  return step.script?.endsWith('runtests.py') && !isChosen ? ['--parallel', '1'] : []
}

const labels: Asker = {
  files: (files, request) => [...modules.files(files, request), ...inOneProcess(request)],
  packages: (folders, request) => [...modules.packages(folders, request), ...inOneProcess(request)],
  tests: (tests, request) => [...modules.tests(tests, request), ...inOneProcess(request)],
}

const goPackage = (folder: string, request: Request): string => local(folder, request).replace(/^(?!\.)/, './')
const goPackages = (files: readonly string[], request: Request): string[] =>
  distinct(files.map((file) => goPackage(folderOf(file), request)))

const go: Asker = {
  files: goPackages,
  packages: (folders, request) =>
    goPackages(
      request.candidates.filter((file) => folders.some((folder) => isUnder(folder, file))),
      request,
    ),
  tests(tests, request) {
    const names = tests.map(({ id }) => /\.((?:Test|Example|Fuzz)\w*)(?:\/|$)/.exec(id)?.[1])
    const filter = names.includes(undefined) ? [] : ['-run', `^(${distinct(names).join('|')})$`]
    return [
      ...filter,
      ...goPackages(
        tests.map(({ file }) => file),
        request,
      ),
    ]
  },
}

function ownersOf(files: readonly string[], { project }: Request, ...manifests: string[]): string[] {
  const ownerOf = ownerFinder(project, ...manifests)
  return distinct(files.map((file) => ownerOf(folderOf(file)) ?? ''))
}

const crates = (folders: readonly string[], { project }: Request): string[] =>
  folders.flatMap((folder) => ['-p', crateName(project, folder)])

const cargo: Asker = {
  files(files, request) {
    const owners = ownersOf(files, request, 'Cargo.toml')
    const targets = files.map(
      (file) => /(?:^|\/)tests\/([\w-]+)(?:\/main)?\.rs$/.exec(/(?:^|\/)src\//.test(file) ? '' : file)?.[1],
    )
    const areTargets = owners.length === 1 && !targets.includes(undefined)
    return [...crates(owners, request), ...(areTargets ? distinct(targets).flatMap((name) => ['--test', name!]) : [])]
  },
  packages: crates,
}

const classOf = (file: string): string => posix.basename(file).replace(/\.\w+$/, '')

const maven: Asker = {
  files: (files) => [`-Dtest=${distinct(files.map(classOf)).join(',')}`, '-Dsurefire.failIfNoSpecifiedTests=false'],
  packages: (folders, request) => ['-pl', asPaths(folders, request).join(','), '-am'],
}

const gradleTask = (folder: string, request: Request): string =>
  [
    '',
    ...local(folder, request)
      .split('/')
      .filter((name) => name !== '.'),
    'test',
  ].join(':')

const gradle: Asker = {
  files: (files, request) =>
    [...Map.groupBy(files, (file) => file.replace(/(?:^|\/)src\/.*/, ''))].flatMap(([folder, own]) => [
      gradleTask(folder, request),
      ...own.flatMap((file) => ['--tests', classOf(file)]),
    ]),
  packages: (folders, request) => folders.map((folder) => gradleTask(folder, request)),
}

const afterDashes = (files: readonly string[], request: Request): string[] => ['--', ...asPaths(files, request)]
const sessions: Asker = { files: afterDashes, packages: afterDashes }

function asRakeSetting(files: readonly string[], request: Request): string[] {
  const named = asPaths(files, request).join(',')
  return [files.length > 1 ? `TEST={${named}}` : `TEST=${named}`]
}
const rake: Asker = { files: asRakeSetting, packages: () => [] }

const BY_PROGRAM = new Map(
  Object.entries({ go, cargo, mvn: maven, gradle, rake, pytest, tox: sessions, nox: sessions }),
)
const BY_OPERANDS = new Map(
  Object.entries({ file: paths, folder: paths, substring: substrings, module: modules, label: labels }),
)

const askerFor = ({ step, reader }: Request): Asker | undefined =>
  BY_PROGRAM.get(programOf(step)) ?? BY_OPERANDS.get(reader.operands ?? '')

export const askForFiles = (files: readonly string[], request: Request): string[] | undefined =>
  askerFor(request)?.files(files, request)

export const askForPackages = (folders: readonly string[], request: Request): string[] | undefined =>
  askerFor(request)?.packages(folders, request)

export function askForTests(results: readonly TestResult[], request: Request): string[] | undefined {
  const tests = results.map(({ id: own, subtestOf: id = own, file = '', didNotLoad }) => {
    const isNamed = !didNotLoad && id.startsWith(`${file}::`) && !/ #\d+$/.test(id)
    return { file, id, names: isNamed ? id.slice(file.length + 2).split('::') : [] }
  })
  return askerFor(request)?.tests?.(tests, request) ?? askForFiles(distinct(tests.map(({ file }) => file)), request)
}
