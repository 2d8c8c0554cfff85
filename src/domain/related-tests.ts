/** The tests that bear on one changed file. With neither list filled, it has no nearest tests. */
export interface NearestTests {
  /** Test files that are named after it. Each must run. */
  named: string[]
  /** Test files that are near it by name, import, package or history, the nearest first. One is enough. */
  near: string[]
}

/** The packages of a monorepo that have tests, as folders. */
export interface Packages {
  all: string[]
  /** Those that changed, and those that depend on them. */
  affected: string[]
  /** The test files of the affected packages. */
  tests: string[]
}

/** What would have to run for a change, short of the whole suite. Paths are relative to the workspace root. */
export interface RelatedTests {
  /** Every file that holds tests, which in Rust includes sources. */
  tests: string[]
  /** By changed file, test files aside. A manifest, a widely shared fixture or a runner setting has none. */
  nearest: Map<string, NearestTests>
  /** Undefined outside a monorepo, and where a file that changed belongs to all of its packages. */
  packages?: Packages
}
