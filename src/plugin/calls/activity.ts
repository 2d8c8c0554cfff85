export interface RunningCall {
  readonly folder: string
  readonly writes: boolean
  /** Another call that may write ran in the same folder meanwhile. */
  overlapped: boolean
  /** Called as such a call ends. It must not reject. */
  onOverlap?: () => Promise<unknown>
}

/** What the agents of this host are doing at the moment. */
export class Activity {
  foregroundShells = 0
  readonly #running = new Set<RunningCall>()
  readonly #captures = new Set<Promise<unknown>>()

  begin(folder: string, writes: boolean): RunningCall {
    const call = { folder, writes, overlapped: false }
    for (const other of this.#running) {
      if (other.folder !== folder) continue
      other.overlapped ||= writes
      call.overlapped ||= other.writes
    }
    this.#running.add(call)
    return call
  }

  end(call: RunningCall): void {
    this.#running.delete(call)
  }

  /** Ends a call, and lets the checks that still run see what it left, before a later one can undo that. */
  async leave(call: RunningCall): Promise<void> {
    this.end(call)
    if (!call.writes) return
    await Promise.all(
      [...this.#running].filter((other) => other.folder === call.folder).map((other) => other.onOverlap?.()),
    )
  }

  async inForeground<T>(shell: () => Promise<T>): Promise<T> {
    this.foregroundShells++
    try {
      return await shell()
    } finally {
      this.foregroundShells--
    }
  }

  /** Holds writers back while the workspace is read at the end of a job. `capture` must not reject. */
  hold(capture: Promise<unknown>): void {
    this.#captures.add(capture)
    void capture.then(() => this.#captures.delete(capture))
  }

  async clearToWrite(): Promise<void> {
    await Promise.all(this.#captures)
  }
}
