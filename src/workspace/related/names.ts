// What a path says that a file is about, in a form in which a source and its tests compare equal.
import { baseName, folderOf } from '../../domain/paths.ts'

export interface Subject {
  /** The words of the file's name, less the marks of a test. For `__init__.py`, `index.ts` or `tests.py`, its folder's. */
  words: string[]
  /** The words, joined. */
  name: string
  /** The name is that of the folder. */
  ofFolder: boolean
  /** The folders above that, less those that only sort files into sources and tests. */
  place: string[]
  /** The words of those folders. */
  placeWords: string[]
}

const TEST_MARK = /^(tests?|specs?|unittests?|testing)$/
const LAYOUT_FOLDER = /^(src|source|lib|app|main|java|kotlin|scala|include|unit|)$/
const STANDS_FOR_FOLDER = /^(init|index|mod|)$/

export const stemOf = (path: string): string => baseName(path).replace(/(?<=.)\.[^.]*$/, '')

const singular = (word: string): string => word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^s])s$/, '')

function wordsOf(name: string): string[] {
  const words = name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, '_')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
  return words.filter((word) => word !== '' && !TEST_MARK.test(word)).map(singular)
}

export function subjectOf(path: string): Subject {
  const folders = folderOf(path).split('/').map(wordsOf)
  const telling = folders.filter((words) => !LAYOUT_FOLDER.test(words.join('')))
  const own = wordsOf(stemOf(path))
  const ofFolder = STANDS_FOR_FOLDER.test(own.join('')) && telling.length > 0
  const words = ofFolder ? (telling.pop() ?? []) : own
  return {
    words,
    name: words.join(''),
    ofFolder,
    place: telling.map((folder) => folder.join('')),
    placeWords: telling.flat(),
  }
}

/** A test tree usually leaves out the name of the package at the top of the sources. */
const spellings = (parts: string[]): string[] => [parts.join(''), parts.slice(1).join('')]

/** As `tests/ext/test_mock.py` and `tests/test_ext_mock.py` mirror `sphinx/ext/mock.py`. */
export function mirrors(test: Subject, source: Subject): boolean {
  const below = [...test.place, test.name].join('')
  return below !== '' && spellings([...source.place, source.name]).includes(below)
}

/** The test lies in the folder that mirrors the source's. */
export function sharesPlace(test: Subject, source: Subject): boolean {
  const placeOf = ({ place, name, ofFolder }: Subject): string[] => (ofFolder ? [...place, name] : place)
  return spellings(placeOf(source)).includes(placeOf(test).join(''))
}
