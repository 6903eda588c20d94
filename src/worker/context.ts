import { totalmem } from 'node:os'
import type { ModelSummary } from '#contract/models'
import { matrixBytes } from '#core/numeric/matrix'
import { modelFacts } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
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

export const cache = new Cache(Math.min(totalmem() / 32, 1 << 29))
const engine = createEngine()
let library: LibraryReader | undefined

/** All that a job is given. `Update` is what it may send to the window while it runs. */
export class JobContext<Update = never> {
  /** Shared by all the jobs of this process. */
  readonly cache = cache
  readonly engine = engine

  constructor(
    readonly work: Work,
    readonly update: (update: Update) => void
  ) {}

  /** Read-only. */
  get library(): LibraryReader {
    return (library ??= Library.read(process.argv[2]))
  }

  /** Cached, and so never to be changed. `known` spares reading back what this job has just stored. */
  table(versionId: number, known?: Table): Promise<Table> {
    const load = (): Promise<Table> => {
      const { tableBlob, columns, rowCount } = this.library.datasets.version(versionId)
      return decodeTable(this.library.blobs.chunks(tableBlob), columns, rowCount, this.work)
    }
    return cache.get(cacheKey.table(versionId), () => known ?? load(), tableBytes)
  }

  /** Cached likewise. */
  model(modelId: number, known?: Model): Promise<Model> {
    const load = (): Model =>
      known ?? decodeModelFile(this.library.models.file(modelId), 'in the library').model
    return cache.get(cacheKey.model(modelId), load, modelBytes)
  }

  /** The file behind a handle. */
  file(handle: string): Promise<LocalFile> {
    return askMain('file', handle)
  }

  /** Stores a model, by default under a name made from its settings, and keeps it at hand for the views that follow. */
  async storeModel(
    given: Pick<ModelDocument, 'model'> & Partial<ModelDocument>,
    { warmStarted = false, ...place }: Pick<NewModel, 'versionId' | 'saved'> & { warmStarted?: boolean }
  ): Promise<ModelSummary> {
    await this.work.checkpoint()
    const facts = { ...modelFacts(given.model), warmStarted }
    const name = given.name?.trim().slice(0, 255) || describeModel(facts)
    const notes = given.notes?.slice(0, 10_000) ?? ''
    const file = await storeBlob([encodeModelFile({ name, notes, ...given })])
    const stored = await askMain('addModel', { ...place, name, notes, facts }, file)
    await this.model(stored.id, given.model)
    return stored
  }

  /** Attaches a value, typed arrays and all, in place of any of its kind. `library.models.result` gives it back. */
  async storeResult<Kind extends keyof Results>(
    modelId: number,
    kind: Kind,
    value: Results[Kind]
  ): Promise<void> {
    return askMain('attachResult', modelId, kind, await storeBlob([encodeResult(value)]))
  }
}

/** Scoring keeps a packed copy of the support vectors. The constant bounds how many tiny drafts stay. */
function modelBytes({ svm, data }: Model): number {
  return 2 * matrixBytes(svm.vectors) + 4 * data.rowCount + (1 << 23)
}

function tableBytes({ columns }: Table): number {
  const stringBytes = (sum: number, level: string): number => sum + 32 + level.length
  const columnBytes = (column: Column): number =>
    hasLevels(column) ? column.levels.reduce(stringBytes, column.codes.byteLength) : column.values.byteLength
  return columns.reduce((sum, column) => sum + columnBytes(column), 0)
}
