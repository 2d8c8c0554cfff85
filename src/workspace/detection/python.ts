import { baseName } from '../../domain/paths.ts'
import { anyHolds, type Folder, has, nearest, readToml } from './folder.ts'

export const PYTHON_MANIFEST =
  /^(pyproject\.toml|setup\.(py|cfg)|\.?pytest\.(ini|toml)|tox\.ini|requirements.*\.txt|Pipfile)$/

const DRIVER = /^(tests?\/)?run_?tests\.py$|^bin\/test$/
const WINDOWS = process.platform === 'win32'

/** How to start Python and pytest with the project's packages. */
interface Environment {
  python: string
  pytest: string
  /** Whether pytest is known to be there. */
  hasPytest: boolean
}

function environmentOf(folder: Folder, pyproject: string): Environment {
  const usesPoetry = nearest(folder, 'poetry.lock') !== undefined || /^\[tool\.poetry[\].]/m.test(pyproject)
  const tools = [nearest(folder, 'uv.lock') ? 'uv' : [], usesPoetry ? 'poetry' : []].flat()
  const tool = tools.find((program) => folder.canRun(program))
  if (tool) return { python: `${tool} run python`, pytest: `${tool} run pytest`, hasPytest: true }

  const bins = ['.venv', 'venv'].map((name) => `${name}/${WINDOWS ? 'Scripts' : 'bin'}`)
  const bin = bins.find((path) => folder.canRun(`${path}/python`))
  const onPath = ['python', 'python3', 'py'].find((program) => folder.canRun(program)) ?? 'python3'
  const python = bin ? `${bin}/python` : onPath
  if (bin && folder.canRun(`${bin}/pytest`)) return { python, pytest: `${python} -m pytest`, hasPytest: true }
  const hasPytest = folder.canRun('pytest')
  return { python, pytest: hasPytest ? 'pytest' : `${python} -m pytest`, hasPytest }
}

/** A script of the project that sets its tests up and runs them. One that only hands over to pytest is not needed. */
const driverOf = (folder: Folder): string | undefined =>
  folder.files.find((path) => {
    const text = DRIVER.test(path) ? folder.read(path) : ''
    const isPython = path.endsWith('.py') || /^#!.*python/.test(text)
    return isPython && /\b(unittest|django)\b|\.test\(/.test(text) && !/\bimport pytest\b|['"]py\.?test['"]/.test(text)
  })

/** Unittest finds only `test*.py`, and enters only packages. Undefined where no one command would find every test. */
function unittestArguments(folder: Folder, tests: string[]): string | undefined {
  const files = new Set(folder.files)
  const foundFrom = (start: string): boolean =>
    tests.every((path) => {
      const folders = path.slice(start.length).split('/').slice(0, -1)
      return (
        path.startsWith(start) &&
        baseName(path).startsWith('test') &&
        folders.every((_, depth) => files.has(`${start}${folders.slice(0, depth + 1).join('/')}/__init__.py`))
      )
    })
  if (foundFrom('')) return ''
  const start = ['tests', 'test'].find((name) => foundFrom(`${name}/`))
  return start && ` discover -s ${start}`
}

function hasSuite(folder: Folder, tests: string[], manifests: string[]): boolean {
  if (tests.length === 0) return anyHolds(folder, manifests, /^\s*python_files\s*=/m)
  // A stray script in another language's project is no test suite.
  return manifests.length > 0 || anyHolds(folder, tests, /^\s*((async +)?def test|class \w+\(.*TestCase)/m)
}

export async function python(folder: Folder): Promise<string | undefined> {
  const tests = folder.files.filter((path) => /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/.test(path))
  const manifests = folder.names.filter((name) => PYTHON_MANIFEST.test(name))
  if (!hasSuite(folder, tests, manifests)) return undefined
  const pyproject = folder.names.includes('pyproject.toml') ? folder.read('pyproject.toml') : ''
  await readToml(pyproject)

  const environment = environmentOf(folder, pyproject)
  const driver = driverOf(folder)
  if (driver) return `${environment.python} ${driver}`

  const needsPytest = anyHolds(folder, tests, /^(import pytest|from pytest|(async +)?def test|class Test\w*:)/m)
  const namesPytest =
    has(folder, /(^|\/)(conftest\.py|\.?pytest\.(ini|toml))$/) || anyHolds(folder, manifests, /pytest/)
  if (needsPytest || (namesPytest && environment.hasPytest)) return environment.pytest

  const manage = ['manage.py', 'src/manage.py'].find((path) => folder.files.includes(path))
  if (manage) return `${environment.python} ${manage} test`
  const discovery = anyHolds(folder, tests, /\bunittest\b/) ? unittestArguments(folder, tests) : undefined
  if (discovery === undefined) return environment.pytest
  // Where there are both, `python` may still be Python 2.
  const interpreter =
    environment.python === 'python' && !WINDOWS && folder.canRun('python3') ? 'python3' : environment.python
  return `${interpreter} -m unittest${discovery}`
}
