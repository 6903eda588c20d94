import { totalmem } from 'node:os'
import { LONGEST_NAME } from '#contract/library'
import { LONGEST_NOTES, type ModelSummary } from '#contract/models'
import { modelFacts } from '#core/pipeline/facts'
import { type Model, supportVectorBytes } from '#core/pipeline/model'
import { type Column, hasLevels, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { decodeModelFile, encodeModelFile, type ModelDocument } from '#files/model-file/model-file'
import { decodeTable } from '#library/column-codec'
import { Library, type LibraryReader } from '#library/library'
import type { NewModel } from '#library/models'
import { encodeResult, type Results } from '#library/results'
import { createEngine } from '#operations/threads/engine'
import { describeModel } from '#presentation/model'
import { Cache } from './cache'
import { askMain } from './main-link'
import { cacheKey, type LocalFile } from './protocol'
import { storeBlob } from './store-blob'

const MEGABYTE = 2 ** 20
/** The cache may take this share of the machine's memory, up to a limit. */
const CACHE_SHARE = 1 / 32
const MAX_CACHE_BYTES = 512 * MEGABYTE
/** Every model counts for at least this much, which bounds how many tiny drafts stay in the cache. */
const MODEL_OVERHEAD_BYTES = 8 * MEGABYTE
const STRING_OVERHEAD_BYTES = 32

export const cache = new Cache(Math.min(CACHE_SHARE * totalmem(), MAX_CACHE_BYTES))
const engine = createEngine()
let library: LibraryReader | undefined

/** All that a job is given. `Update` is what it may send to the window while it runs. */
export class JobContext<Update = never> {
  /** All the jobs of this process share the cache and the engine. */
  readonly cache = cache
  readonly engine = engine

  constructor(
    readonly work: Work,
    readonly update: (update: Update) => void
  ) {}

  /** A job can only read the library. It asks main to write. */
  get library(): LibraryReader {
    // Main passes the library's path as this process's first argument.
    library ??= Library.read(process.argv[2])
    return library
  }

  /** The table is cached, so it must not be changed. Passing `known` spares reading back what this job has just stored. */
  table(versionId: number, known?: Table): Promise<Table> {
    const load = (): Promise<Table> => {
      const { tableBlob, columns, rowCount } = this.library.datasets.version(versionId)
      return decodeTable(this.library.blobs.chunks(tableBlob), columns, rowCount, this.work)
    }
    return cache.get(cacheKey.table(versionId), () => known ?? load(), tableBytes)
  }

  /** The model is cached in the same way as a table. */
  model(modelId: number, known?: Model): Promise<Model> {
    const load = (): Model =>
      known ?? decodeModelFile(this.library.models.file(modelId), 'in the library').model
    return cache.get(cacheKey.model(modelId), load, modelBytes)
  }

  /** Finds the file behind a handle. */
  file(handle: string): Promise<LocalFile> {
    return askMain('file', handle)
  }

  /** Stores a model, by default under a name made from its settings, and keeps it at hand for the views that follow. */
  async storeModel(
    document: Pick<ModelDocument, 'model'> & Partial<ModelDocument>,
    {
      versionId,
      saved,
      warmStarted = false
    }: Pick<NewModel, 'versionId' | 'saved'> & { warmStarted?: boolean }
  ): Promise<ModelSummary> {
    await this.work.checkpoint()
    const facts = { ...modelFacts(document.model), warmStarted }
    const name = document.name?.trim().slice(0, LONGEST_NAME) || describeModel(facts)
    const notes = document.notes?.slice(0, LONGEST_NOTES) ?? ''
    const fileBlob = await storeBlob([encodeModelFile({ name, notes, ...document })])
    const summary = await askMain('addModel', { versionId, saved, name, notes, facts }, fileBlob)
    await this.model(summary.id, document.model)
    return summary
  }

  /** Stores a result with a model, in place of any of the same kind. It may hold typed arrays. `library.models.result` gives it back. */
  async storeResult<Kind extends keyof Results>(
    modelId: number,
    kind: Kind,
    value: Results[Kind]
  ): Promise<void> {
    return askMain('attachResult', modelId, kind, await storeBlob([encodeResult(value)]))
  }
}

/** The support vectors count twice, since scoring keeps a packed copy of them. */
function modelBytes(model: Model): number {
  const rowListBytes = Int32Array.BYTES_PER_ELEMENT * model.data.rowCount
  return 2 * supportVectorBytes(model) + rowListBytes + MODEL_OVERHEAD_BYTES
}

function columnBytes(column: Column): number {
  if (!hasLevels(column)) return column.values.byteLength
  const levelBytes = column.levels.reduce((sum, level) => sum + STRING_OVERHEAD_BYTES + level.length, 0)
  return column.codes.byteLength + levelBytes
}

function tableBytes({ columns }: Table): number {
  return columns.reduce((sum, column) => sum + columnBytes(column), 0)
}
