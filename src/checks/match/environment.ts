import { resolve } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import { relativePath } from '../shell/context.ts'
import { type Step, stepsOf } from '../shell/flow.ts'
import { isKnown } from '../shell/scope.ts'
import { differs, type Fit, worstOf } from './fit.ts'

const HARMLESS = new RegExp(
  '^(?:CI|TERM|COLUMNS|LINES|LANG|LC_\\w+|TMPDIR|TE?MP|ANDROID_(?:HOME|SDK_ROOT)|DEBUG|VERBOSE|(?:GIT_)?PAGER|\\w*(?:COLORS?|CLICOLOR_FORCE)|NODE_NO_WARNINGS|NODE_V8_COVERAGE' +
    '|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|IOENCODING|UTF8|FAULTHANDLER|HASHSEED)|RUST_(?:BACKTRACE|LOG|TEST_THREADS|TEST_NOCAPTURE)' +
    '|DJANGO_SETTINGS_MODULE|MPLBACKEND|MPLCONFIGDIR|QT_QPA_PLATFORM|JAVA_HOME|PYENV_(?:ROOT|VERSION)|MAMBA_ROOT_PREFIX|NVM_DIR|DOTNET_ROOT|TURBO_FORCE|NX_SKIP_NX_CACHE' +
    '|PYTHONPYCACHEPREFIX|COVERAGE_FILE|GOTOOLCHAIN|GOPATH|CARGO_(?:HOME|TERM_\\w+|TARGET_DIR|INCREMENTAL|BUILD_JOBS|NET_OFFLINE)|GO(?:CACHE|MODCACHE|TMPDIR|MAXPROCS|PROXY|TRACEBACK)|CTEST_(?:OUTPUT_ON_FAILURE|PARALLEL_LEVEL)' +
    '|(?:UV|PIP)_CACHE_DIR|XDG_CACHE_HOME|npm_config_(?:cache|yes|fund|audit|loglevel|color|update_notifier)|DOTNET_(?:NOLOGO|CLI_TELEMETRY_OPTOUT))$',
)
const HARMLESS_VALUE =
  /^(?:NODE_ENV=test|RAILS_ENV=test|PYTHONWARNINGS=(?!.*error)[\w:., ]*|NODE_OPTIONS=(?: *--(?:max-old-space-size=\d+|no-warnings|enable-source-maps|trace-\w+|test-reporter=(?:spec|tap)))*)$/
const OWN_CODE = /^(?:src|lib|tests?)?$/
const REDEFINES = /^(?:PATH|BASH_ENV|ENV|SHELL|LD_PRELOAD|npm_config_script_shell|BASH_FUNC_.*)$/i

const foldersAddedBy = (value: string, cwd: string): string[] =>
  value
    .replace(/:\uE000\$\{?PYTHONPATH(?::?-)?\}?$/, '')
    .split(':')
    .map((folder) => (isKnown(folder) ? resolve(cwd, folder) : folder))

/** Every folder that it adds to Python's path lies in the project. */
const addsOwnCode = (value: string, cwd: string, root: string): boolean =>
  foldersAddedBy(value, cwd).every((folder) => isKnown(folder) && OWN_CODE.test(relativePath(root, folder)))

const isSamePath = (one: string | undefined, other: string | undefined, cwd: string): boolean =>
  one !== undefined && other !== undefined && foldersAddedBy(one, cwd).join() === foldersAddedBy(other, cwd).join()

/** The variable changes neither which program runs, nor what it examines or lets pass. */
export function isHarmlessVariable(name: string, run: Step, root: string): boolean {
  const value = run.env.get(name) ?? ''
  if (name === 'PATH') return stepsOf(run).every(({ standIns = [] }) => standIns.length === 0)
  if (name === 'PYTHONPATH') return [run.cwd, root].some((folder) => addsOwnCode(value, run.cwd, folder))
  return HARMLESS.test(name) || HARMLESS_VALUE.test(`${name}=${value}`)
}

/** Compares the variables that two steps are given. */
export function environmentFit(wanted: Step['env'], run: Step, root: string): Fit {
  return worstOf(
    [...new Set([...wanted.keys(), ...run.env.keys()])].map((name) => {
      if (wanted.get(name) === run.env.get(name) || HARMLESS.test(name)) return {}
      if (name === 'PYTHONPATH' && isSamePath(wanted.get(name), run.env.get(name), run.cwd)) return {}
      if (!wanted.has(name) && isHarmlessVariable(name, run, root)) return {}
      if (!run.env.has(name)) return differs(reason('ran-without-variable', { name }))
      if (REDEFINES.test(name)) return { doubt: reason('command-path-changed', { name }) }
      return { narrowed: reason('ran-with-variable', { name }) }
    }),
  )
}
