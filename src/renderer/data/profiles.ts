import { shallowReactive } from 'vue'
import type { Profile } from '#presentation/explore'
import { call } from '../bridge/client'

/** Requests are kept small, so that they do not delay requests for pages of rows. */
const CELLS_PER_REQUEST = 2_000_000
const MAX_COLUMNS_PER_REQUEST = 100

/** Holds the column profiles of one dataset version, and fetches them only for the columns in view. */
export class Profiles {
  /** A column's entry is null if its request failed. */
  readonly byColumn = shallowReactive(new Map<string, Profile | null>())
  private readonly wanted = new Set<string>()
  private isFetching = false

  constructor(
    private readonly versionId: number,
    private readonly rowCount: number
  ) {}

  /** Asks for a column's profile, and returns a function that withdraws the request. */
  request(column: string): () => void {
    this.wanted.add(column)
    queueMicrotask(() => {
      void this.fetchMissing()
    })
    return () => this.wanted.delete(column)
  }

  retry(): void {
    for (const [column, profile] of this.byColumn) if (!profile) this.byColumn.delete(column)
    void this.fetchMissing()
  }

  private async fetchMissing(): Promise<void> {
    if (this.isFetching) return
    const batchSize = Math.min(MAX_COLUMNS_PER_REQUEST, Math.ceil(CELLS_PER_REQUEST / this.rowCount))
    const columns = [...this.wanted].filter((column) => !this.byColumn.has(column)).slice(0, batchSize)
    if (columns.length === 0) return
    this.isFetching = true
    const profiles = await call('data.profiles', { versionId: this.versionId, columns }).catch(() => null)
    columns.forEach((column, index) => this.byColumn.set(column, profiles?.[index] ?? null))
    this.isFetching = false
    return this.fetchMissing()
  }
}
