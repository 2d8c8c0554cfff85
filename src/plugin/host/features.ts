import { basename } from 'node:path'
import type { FeatureStates, HostFeature } from '../../domain/host-features.ts'
import { inEnglish, type Reason } from '../../domain/reasons/reason.ts'
import { errorCodeOf, featureMissing, liveFeatures, saveHostReport } from '../../service/care/host-reports.ts'
import type { Ledger } from '../../service/ledger.ts'
import type { Context } from './shapes.ts'

interface Outlets {
  tell(line: string): void
  guard(work: () => Promise<void>): Promise<unknown>
}

/** Which features work on this host. One that does not is told at once, and shown in the page and by `doctor`. */
export class Features {
  readonly #states: FeatureStates = {}
  readonly #told = new Set<string>()
  readonly #ledger: Ledger
  readonly #profile: string
  readonly #outlets: Outlets
  #unsaved = false
  #saving: Promise<unknown> = Promise.resolve()

  constructor({ baseUrl }: Context, ledger: Ledger, outlets: Outlets) {
    this.#ledger = ledger
    this.#profile = decodeURIComponent(basename(baseUrl ?? 'default'))
    this.#outlets = outlets
    liveFeatures.set(ledger, this.#states)
  }

  /** Without `why`, the feature works. */
  note(feature: HostFeature, why?: Reason): void {
    if (JSON.stringify(this.#states[feature]) === JSON.stringify(why ?? null)) return
    this.#states[feature] = why ?? null
    this.#unsaved = true
    if (!why) return
    const line = `${errorCodeOf(why)}: ${inEnglish(featureMissing(feature, why))}`
    if (!this.#told.has(line)) this.#outlets.tell(`${line}. \`outcome doctor\` lists what works.`)
    this.#told.add(line)
    void this.save()
  }

  isKnown(feature: HostFeature): boolean {
    return feature in this.#states
  }

  /** Never rejects. */
  save(): Promise<unknown> {
    if (!this.#unsaved) return this.#saving
    this.#unsaved = false
    this.#saving = this.#saving.then(() => this.#outlets.guard(() => saveHostReport(this.#ledger, this.#profile)))
    return this.#saving
  }
}
