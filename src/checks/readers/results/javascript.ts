// What the JavaScript runners share: the shape of an error and a tree of titles.
import { stripVTControlCharacters } from 'node:util'
import { linesBefore } from '../reader.ts'
import { causeOf } from './cause.ts'
import type { PrintedResult, Status } from './result.ts'

export const SCRIPT_FILE = /\.[cm]?[jt]sx?$/
/** A stack frame, a line of quoted source, or the diff that mocha adds. */
const AFTER_MESSAGE =
  /^\s*(?:at .*(?::\d+\)?|\(<anonymous>\)|\(index \d+\))(?: \{)?$|❯ \S|>? *\d+ ?\||\+ expected - actual$)/
/** Some reporters leave these names out. */
const PLAIN_ERROR = /^\s*(?:Assertion)?Error(?: \[ERR_ASSERTION\])?: /

/** The cause in an error's message and stack. */
export function errorCause(lines: readonly string[]): string | undefined {
  return causeOf(linesBefore(lines, AFTER_MESSAGE).join(' ').replace(PLAIN_ERROR, ''))
}

/** Vitest follows a message with a diff that its reports leave out. */
export const firstParagraph = (lines: readonly string[]): string[] => linesBefore(lines, /^\s*$/)

export const linesIn = (text = ''): string[] => stripVTControlCharacters(text).split(/\r?\n/)

/** The outermost frame in the project's own code, which is the test's. */
export function fileInStack(lines: readonly string[]): string | undefined {
  return lines
    .map((line) => /^\s*at (?:.*\()?(?:file:\/\/)?([^()\s]+\.[cm]?[jt]sx?):\d+:\d+\)?$/.exec(line)?.[1])
    .findLast((file) => file !== undefined && !file.includes('node_modules'))
}

export const inFile = (file: string, title: string, status: Status): PrintedResult => ({
  id: `${file} > ${title}`,
  name: title,
  file,
  status,
})

export const unloadedFile = (file: string, cause: string | undefined): PrintedResult => ({
  id: file,
  file,
  status: 'failed',
  cause,
  didNotLoad: true,
})

export const byTitle = (id: string, status: Status): PrintedResult => ({ id, status, origin: { kind: 'title' } })

/** The titles of the suites around a line of an indented list. */
export class Outline {
  #suites: { indent: number; title: string }[] = []

  around(indent: number): string[] {
    this.#suites = this.#suites.filter((suite) => suite.indent < indent)
    return this.#suites.map(({ title }) => title)
  }

  open(indent: number, title: string): void {
    this.around(indent)
    this.#suites.push({ indent, title })
  }
}
