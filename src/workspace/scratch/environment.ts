// What keeps a command in the copy from loading, or changing, the original.
import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { checkInPowershell, quotedForPowershell } from '../../checks/shell/powershell/own-run.ts'
import { withFolderMoved } from './copy-tree.ts'

export interface Move {
  /** The top of the original, and of the copy. */
  from: string
  to: string
}

const SEARCH_PATHS = [
  'PATH',
  'PYTHONPATH',
  'NODE_PATH',
  'RUBYLIB',
  'PERL5LIB',
  'CLASSPATH',
  'LD_LIBRARY_PATH',
  'GOWORK',
]

const FIXED = {
  // Installed packages are shared with the original, so nothing may install, sync or compile into them.
  PYTHONDONTWRITEBYTECODE: '1',
  PIP_DRY_RUN: '1',
  UV_NO_SYNC: '1',
  POETRY_VIRTUALENVS_CREATE: 'false',
  pnpm_config_verify_deps_before_run: 'false',
  npm_config_verify_deps_before_run: 'false',
  // Without it, one failure of a test program looks like any other.
  CTEST_OUTPUT_ON_FAILURE: '1',
  // No result from a task cache, and no daemon that outlives the copy.
  TURBO_FORCE: 'true',
  TURBO_DAEMON: 'false',
  NX_SKIP_NX_CACHE: 'true',
  NX_DAEMON: 'false',
  MSBUILDDISABLENODEREUSE: '1',
}

/**
 * An editable install points at the original, by a path in `sys.path` or by a finder of its own. Python runs this after
 * it has set up both, in whichever environment the command uses, inside the project or not.
 */
const SITE_CUSTOMIZE = `import os, sys

def _move_into_copy(original, copy):
    def moved(path):
        real = os.path.realpath(path) if path and os.path.isabs(path) else ''
        if not (real + os.sep).startswith(original + os.sep):
            return path
        there = copy + real[len(original):]
        return path if os.path.realpath(there) == real else there

    class Finder:
        def __init__(self, inner):
            self._inner = inner

        def __getattr__(self, name):
            return getattr(self._inner, name)

        def find_spec(self, name, path=None, target=None):
            spec = self._inner.find_spec(name, path, target)
            if spec is None or not spec.origin or moved(spec.origin) == spec.origin:
                return spec
            from importlib.util import spec_from_file_location
            return spec_from_file_location(name, moved(spec.origin)) if os.path.exists(moved(spec.origin)) else None

    here = os.path.dirname(__file__)
    sys.path[:] = [moved(entry) for entry in sys.path if entry != here]
    sys.meta_path[:] = [
        Finder(finder) if 'editable' in finder.__module__ and hasattr(finder, 'find_spec') else finder
        for finder in sys.meta_path
    ]

_move_into_copy(os.environ.get('OUTCOME_ORIGINAL', os.devnull), os.environ.get('OUTCOME_COPY', os.devnull))

# The environment's own module of this name, if it has one.
_this = sys.modules.pop('sitecustomize')
try:
    import sitecustomize
except ImportError:
    sys.modules['sitecustomize'] = _this
`

export const cargoTargetOf = ({ to }: Pick<Move, 'to'>): string => join(to, 'target')

/** The variables for every command in the copy. It writes the helper files that they name into `folder`. */
export function environmentFor({ from, to }: Move, folder: string): Record<string, string> {
  const python = join(folder, 'python')
  mkdirSync(python)
  writeFileSync(join(python, 'sitecustomize.py'), SITE_CUSTOMIZE)

  const moved: Record<string, string> = {}
  for (const name of SEARCH_PATHS) {
    const value = process.env[name] ?? ''
    if (value.includes(from)) moved[name] = withFolderMoved(value, from, to)
  }
  return {
    ...FIXED,
    ...moved,
    PYTHONPATH: [python, moved.PYTHONPATH ?? process.env.PYTHONPATH].filter(Boolean).join(delimiter),
    // One file that does not load without the change would otherwise keep all others from running.
    PYTEST_ADDOPTS: `${process.env.PYTEST_ADDOPTS ?? ''} --continue-on-collection-errors`.trim(),
    OUTCOME_ORIGINAL: from,
    OUTCOME_COPY: to,
    // Also where the user's settings name a shared one: building there would break the original's own tests.
    CARGO_TARGET_DIR: cargoTargetOf({ to }),
    CARGO_BUILD_BUILD_DIR: cargoTargetOf({ to }),
    GRADLE_OPTS: `${process.env.GRADLE_OPTS ?? ''} -Dorg.gradle.daemon=false`.trim(),
  }
}

const inBash = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`

/** The command with its variables. In bash it also ends, with all that it started, once the lease is gone. */
export function scriptFor(
  command: string,
  environment: Record<string, string>,
  lease: string,
  inPowershell: boolean,
): string {
  const variables = Object.entries(environment)
  if (inPowershell)
    return [
      ...variables.map(([name, value]) => `$env:${name} = ${quotedForPowershell(value)}`),
      checkInPowershell(command),
    ].join('\n')
  return [
    ...variables.map(([name, value]) => `export ${name}=${inBash(value)}`),
    `(while [ -e ${inBash(lease)} ]; do sleep 1; done; kill -KILL -- -$$) </dev/null >/dev/null 2>&1 &`,
    `trap "kill $! 2>/dev/null" EXIT; disown`,
    `(\n${command}\n)`,
  ].join('\n')
}
