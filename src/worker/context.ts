import { totalmem } from 'node:os'
import { LONGEST_NAME } from '#contract/library'
import { LONGEST_NOTES, type ModelSummary } from '#contract/models'
import { Memo } from '#core/memo'
import { textHash } from '#core/numeric/hash'
import { modelFacts } from '#core/pipeline/facts'
import { type Model, supportVectorBytes } from '#core/pipeline/model'
import { type Column, hasLevels, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import type { ModelDocument } from '#files/model-file/document'
import { decodeModelFile, encodeModelFile } from '#files/model-file/model-file'
import { decodeCells, type StoredTable, tableFrom } from '#library/column-codec'
import { Library, type LibraryReader } from '#library/library'
import type { NewModel } from '#library/models'
import { encodeResult, type Results } from '#library/results'
import { createEngine } from '#operations/threads/engine'
import { nameModel } from '#presentation/model'
import { Cache } from './cache'
import { loadedCells } from './loaded-cells'
import { askMain } from './main-link'
import { cacheKey, type LocalFile } from './protocol'
import { storeBlob } from './store-blob'

const MEGABYTE = 2 ** 20
/** The cache's share of the machine's memory, up to MAX_CACHE_BYTES. */
const CACHE_SHARE = 1 / 32
const MAX_CACHE_BYTES = 512 * MEGABYTE
/** Added to each model's estimated size, to limit the number of tiny drafts in the cache. */
const MODEL_OVERHEAD_BYTES = 8 * MEGABYTE
const STRING_OVERHEAD_BYTES = 32

/** Used in place of a file name in errors about a model file that is stored in the library. */
export const LIBRARY_FILE_LABEL = 'in the library'

const cacheBytes = Math.min(CACHE_SHARE * totalmem(), MAX_CACHE_BYTES)
export const cache = new Cache(cacheBytes)
const memo = new Memo(cacheBytes)
const engine = createEngine()
let library: LibraryReader | undefined

/**
 * A job's access to the library, the cache and the engine. `Update` is the type of its interim results for the window.
 */
export class JobContext<Update = never> {
  /** All the jobs of this process share the cache, the memo of steps and formulas, and the engine. */
  readonly cache = cache
  readonly memo = memo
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

  /** Returns a version's table, which is cached and must not be changed. */
  table(versionId: number): Promise<Table> {
    const load = (): Promise<Table> => this.load(this.library.datasets.version(versionId))
    return cache.get(cacheKey.table(versionId), load, tableBytes)
  }

  /** Returns the table of one of a dataset's files, which is cached too. */
  sourceTable(source: StoredTable): Promise<Table> {
    // The copy of a dataset shares its blob with versions that may name the columns otherwise.
    const key = `source:${source.tableBlob}:${textHash(JSON.stringify(source.columns))}`
    return cache.get(key, () => this.load(source), tableBytes)
  }

  private async load(stored: StoredTable): Promise<Table> {
    const { tableBlob } = stored
    const cells =
      loadedCells.get(tableBlob) ??
      (await decodeCells(this.library.blobs.chunks(tableBlob), stored, this.work))
    const table = tableFrom(stored, cells, memo)
    loadedCells.keep(tableBlob, cells, table)
    return table
  }

  /** Returns a model, which is cached and must not be changed. Pass `known` to cache one that was just stored. */
  model(modelId: number, known?: Model): Promise<Model> {
    const load = (): Model =>
      known ?? decodeModelFile(this.library.models.file(modelId), LIBRARY_FILE_LABEL).model
    return cache.get(cacheKey.model(modelId), load, modelBytes)
  }

  /** Finds the file behind a handle. */
  file(handle: string): Promise<LocalFile> {
    return askMain('file', handle)
  }

  /** Stores a model in the library and caches it. The default name is made from its target and its kernel. */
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
    const name = document.name?.trim().slice(0, LONGEST_NAME) || nameModel(facts)
    const notes = document.notes?.slice(0, LONGEST_NOTES) ?? ''
    const fileBlob = await storeBlob([encodeModelFile({ name, notes, ...document })])
    const summary = await askMain('addModel', { versionId, saved, name, notes, facts }, fileBlob)
    await this.model(summary.id, document.model)
    return summary
  }

  /**
   * Stores a result with a model, replacing any of the same kind. It may contain typed arrays. Read it back with
   * `library.models.result`.
   */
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

export function tableBytes({ columns }: Table): number {
  return columns.reduce((sum, column) => sum + columnBytes(column), 0)
}
