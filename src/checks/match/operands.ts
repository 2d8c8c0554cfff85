import { resolve } from 'node:path'
import picomatch from 'picomatch'
import { reason } from '../../domain/reasons/reason.ts'
import type { Reader } from '../readers/reader.ts'
import { isInside, type Project, relativePath } from '../shell/context.ts'
import { isKnown, readable } from '../shell/scope.ts'
import { differs, type Fit } from './fit.ts'

const shown = (operands: readonly string[]): string =>
  readable(operands.slice(0, 3).join(' ')) + (operands.length > 3 ? ' …' : '')

/** Which files, by their path from `cwd`, an operand selects whole. */
function selector(operand: string, kind: Reader['operands'], cwd: string): (file: string) => boolean {
  if (!isKnown(operand) || operand.length > 500) return () => false
  const path = relativePath(
    cwd,
    resolve(cwd, kind === 'module' && !/\/|\.py$|^\.$/.test(operand) ? operand.replaceAll('.', '/') : operand),
  )
  const under =
    (folder: string) =>
    (file: string): boolean =>
      folder === '' || file === folder || file.startsWith(`${folder}/`)
  if (kind === 'package')
    return /(?:^|\/)\.\.\.$/.test(path)
      ? under(path.slice(0, -3).replace(/\/$/, ''))
      : (file) => file.slice(0, Math.max(0, file.lastIndexOf('/'))) === path
  if (/[*?]/.test(path)) return path.split('*').length > 8 ? () => false : picomatch(path)
  if (kind === 'substring') return (file) => file.includes(path + (operand.endsWith('/') && path ? '/' : ''))
  if (kind === 'module') return (file) => under(path)(file) || file === `${path}.py`
  return kind === 'file' ? (file) => file === path : under(path)
}

/** Without a test's name or line. */
const fileOf = (operand: string): string => operand.replace(/::.*|(?::\d+)+$|\[.*\]$/s, '')

function pathsFit(wanted: string[], given: string[], cwd: string): Fit | undefined {
  const within = (inner: string[], outer: string[]): boolean[] =>
    inner.map((path) => outer.some((folder) => isInside(resolve(cwd, folder), resolve(cwd, path))))
  const [covered, inside] = [within(wanted, given), within(given, wanted)]
  if (![...covered, ...inside].includes(true)) return undefined
  return {
    narrowed: covered.includes(false) ? reason('ran-only-on', { words: shown(given) }) : undefined,
    unrelated: inside.includes(false) ? reason('ran-on-more', { words: shown(given) }) : undefined,
  }
}

/** Compares what a run and the check are told to examine. Undefined if they have nothing in common. */
export function operandsFit(
  checkOperands: string[],
  runOperands: string[],
  reader: Reader,
  cwd: string,
  { root, files }: Project,
): Fit | undefined {
  const { operands: kind, defaultOperand } = reader
  const [wanted = [], given = []] = [checkOperands, runOperands].map((operands) =>
    operands.length === 0 && defaultOperand ? [defaultOperand] : operands,
  )
  const key = (operands: string[]): string =>
    operands
      .map((operand) => (kind ? resolve(cwd, operand) : operand))
      .sort()
      .join('\n')
  if (key(wanted) === key(given)) return {}
  const only = { narrowed: reason('ran-only', { words: shown(given) }) }
  if (!kind) return wanted.every((operand) => given.includes(operand)) ? only : undefined
  if (given.length === 0) return differs(reason('ran-without', { words: shown(wanted) }))
  if (reader.kind === 'diagnostics') return wanted.length === 0 ? differs(only.narrowed) : pathsFit(wanted, given, cwd)

  const selectedBy = (operands: string[], among: string[]): string[] => {
    const selectors = operands.map((operand) => selector(operand, kind, cwd))
    return among.filter((file) => selectors.some((selects) => selects(file)))
  }
  const known = files
    .testFiles()
    .filter((file) => reader.testFiles?.test(file) ?? true)
    .map((file) => (cwd === root ? file : relativePath(cwd, resolve(root, file))))
    .filter((file) => !file.startsWith('../'))
  const needed = new Set(wanted.length === 0 ? known : selectedBy(wanted, known))
  const touched = selectedBy(given.map(fileOf), known)
  // node and unittest report a path that they cannot load as a failed test.
  const isReal = (operand: string): boolean =>
    selectedBy([operand], known).length > 0 ||
    files.read(resolve(cwd, operand)) !== undefined ||
    (kind === 'module' && known.some((file) => operand.startsWith(`${file.slice(0, -3).replaceAll('/', '.')}.`)))
  const missing =
    kind === 'file' || kind === 'module'
      ? given.slice(0, 20).find((operand) => operand !== '.' && !isReal(operand))
      : undefined
  if (needed.size === 0 && wanted.length > 0 && (kind === 'folder' || kind === 'module'))
    return pathsFit(wanted, given.map(fileOf), cwd) && (pathsFit(wanted, given, cwd) ?? only)
  if (touched.length > 0 && needed.size > 0 && !touched.some((file) => needed.has(file))) return undefined
  const ran = new Set(selectedBy(given, known))
  const covers = needed.size > 0 && [...needed].every((file) => ran.has(file))
  return {
    ...(covers ? {} : only),
    unrelated:
      missing !== undefined
        ? reason('ran-no-test-file', { words: shown([missing]) })
        : touched.some((file) => !needed.has(file))
          ? reason('ran-other-tests')
          : undefined,
  }
}
