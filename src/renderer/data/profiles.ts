import { shallowReactive } from 'vue'
import type { Profile } from '#presentation/explore'
import { call } from '../bridge/client'

/** Each request stays short, so that pages of rows get their turn between them. */
const CELLS_PER_REQUEST = 2_000_000

/** One version's profiles, fetched only for the columns in view. */
export class Profiles {
  /** Null where the request failed. */
  readonly known = shallowReactive(new Map<string, Profile | null>())
  private readonly wanted = new Set<string>()
  private fetching = false

  constructor(
    private readonly versionId: number,
    private readonly rowCount: number
  ) {}

  /** Returns the function that withdraws the wish. */
  want(column: string): () => void {
    this.wanted.add(column)
    queueMicrotask(() => {
      this.fetchMissing()
    })
    return () => this.wanted.delete(column)
  }

  retry(): void {
    for (const [column, profile] of this.known) if (!profile) this.known.delete(column)
    void this.fetchMissing()
  }

  private async fetchMissing(): Promise<void> {
    if (this.fetching) return
    const most = Math.min(100, Math.ceil(CELLS_PER_REQUEST / this.rowCount))
    const columns = [...this.wanted].filter((column) => !this.known.has(column)).slice(0, most)
    if (columns.length === 0) return
    this.fetching = true
    const profiles = await call('data.profiles', { versionId: this.versionId, columns }).catch(() => null)
    columns.forEach((column, index) => this.known.set(column, profiles?.[index] ?? null))
    this.fetching = false
    return this.fetchMissing()
  }
}
